"""Published and independently computed counts: a wrong rule almost always changes one."""

from collections import Counter
from functools import cache

import pytest

from playlab.errors import InputError
from playlab.games import (
    ConnectFour,
    Hex,
    MuTorere,
    Othello,
    Shogi,
    TicTacToe,
    counting,
    perft,
    reachable,
)


def layers(game, plies):
    """The set of states after each number of plies."""
    found = [{game.initial()}]
    for _ in range(plies):
        found.append({game.play(s, a) for s in found[-1] for a in game.actions(s)})
    return found


def orbit(game, state):
    return frozenset([state, *(symmetry.state(state) for symmetry in game.symmetries())])


def test_tic_tac_toe_games_by_result():
    game = TicTacToe()

    @cache
    def endings(state):
        below = [endings(game.play(state, action)) for action in game.actions(state)]
        return sum(below, Counter()) if below else Counter([game.result(state, 0)])

    assert endings(game.initial()) == {1: 131_184, -1: 77_904, 0: 46_080}
    assert endings(game.initial()).total() == 255_168


def test_tic_tac_toe_positions():
    game = TicTacToe()
    by_ply = layers(game, 9)
    assert [len(layer) for layer in by_ply] == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]
    classes = [len({orbit(game, state) for state in layer}) for layer in by_ply]
    assert classes == [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]
    states = list(reachable(game, game.initial()))
    assert len(states) == len(set(states)) == 5478
    finished = Counter(game.result(state, 0) for state in states if not game.actions(state))
    assert finished == {1: 626, -1: 316, 0: 16}


def test_connect_four_positions_by_ply():
    counts = [len(layer) for layer in layers(ConnectFour(), 7)]
    assert counts == [1, 7, 49, 238, 1120, 4263, 16422, 54859]


def test_mu_torere_move_paths():
    game = MuTorere()
    paths = [perft(game, game.initial(), depth) for depth in range(1, 13)]
    assert paths == [2, 2, 2, 6, 8, 12, 34, 34, 52, 144, 184, 326]


def test_mu_torere_states_and_their_values():
    game = MuTorere()

    @cache
    def value(state):
        below = [-value(game.play(state, action)) for action in game.actions(state)]
        return max(below) if below else game.result(state, game.player(state))

    states = list(reachable(game, game.initial()))
    assert len(states) == 19_892
    assert len({(game.board(state).rows, game.player(state)) for state in states}) == 1180
    assert Counter(map(value, reversed(states))) == {1: 4855, 0: 12_473, -1: 2564}
    assert value(game.initial()) == 0


def test_traditional_mu_torere():
    game = MuTorere(traditional=True, limit=None)
    states = list(reachable(game, game.initial()))
    assert len(states) == 1180
    assert len({orbit(game, state) for state in states}) == 86

    everything = {(mover, *state[1:]) for state in states for mover in (0, 1)}
    assert len(everything) == 2 * 630
    children = {s: [game.play(s, action) for action in game.actions(s)] for s in everything}
    values = dict.fromkeys(everything, 0)
    while True:  # What this never proves won or lost is drawn.
        better = {s: max((-values[c] for c in below), default=-1) for s, below in children.items()}
        if better == values:
            break
        values = better
    classes = {orbit(game, state): value for state, value in values.items()}
    assert Counter(classes.values()) == {1: 16, -1: 10, 0: 66}
    assert values[game.initial()] == 0


def test_perft_counts_paths_of_exactly_that_length():
    game = TicTacToe()
    paths = [perft(game, game.initial(), depth) for depth in (0, 1, 5, 6, 9, 10)]
    assert paths == [1, 9, 15_120, 54_720, 127_872, 0]


def test_perft_counts_a_variant_by_its_own_rules():
    class TwoMoves(Shogi):
        def actions(self, state):
            return super().actions(state)[:2]

    def two_actions(s, out):
        return min(2, Othello.kernels.actions(s, out))

    class TwoCompiledMoves(Othello):
        kernels = Othello.kernels._replace(actions=two_actions)

    for game in (TwoMoves(), TwoCompiledMoves()):
        assert perft(game, game.initial(), 2) == 4


def test_perft_stays_quick_for_a_subclass_with_the_same_rules(monkeypatch):
    monkeypatch.setattr(counting, "MAX_STATES", 0)
    game = type("Renamed", (Othello,), {})()
    assert perft(game, game.initial(), 3) == 56


def test_perft_refuses_what_it_cannot_count(monkeypatch):
    game = Hex(5)
    with pytest.raises(InputError, match="depth"):
        perft(game, game.initial(), -1)
    monkeypatch.setattr(counting, "MAX_STATES", 100)
    with pytest.raises(InputError, match="at most 100 states"):
        perft(game, game.initial(), 4)
