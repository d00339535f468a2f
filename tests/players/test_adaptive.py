"""The adaptive player: its level, its memory, its errors, its styles and its clock."""

from collections import Counter
from time import monotonic, sleep
from types import SimpleNamespace

import numpy as np
import pytest

from awkward_games import Cards, Dice, Roundabout, extra_turn
from playlab import InputError
from playlab.arena import match, play_game
from playlab.arena.thinking import Limits, thinker_of
from playlab.cli import main
from playlab.games import ConnectFour, TicTacToe, TreeGame, position
from playlab.players import (
    adaptive_player,
    levels_of,
    load_player,
    mcts_player,
    opinion,
    random_player,
)
from playlab.players.adaptive.lookahead import Lookahead
from playlab.players.adaptive.staircase import Staircase
from playlab.search import alpha_beta
from playlab.viz import play_against
from readers_games import Heap, heap
from small_games import InPython, random_positions

FOUR = ConnectFour()
METHODS = ("initial", "player", "actions", "play", "result")


def rng(seed=0):
    return np.random.default_rng(seed)


def choices(game, state, times=40, **options):
    player, random = adaptive_player(adapt=False, **options), rng()
    return Counter(player(game, state, random) for _ in range(times))


def untold(player):
    """The same player, but no referee can tell it that a game has begun."""
    return lambda game, state, rng: player(game, state, rng)


class Arrays(Heap):
    def initial(self):
        return np.array([11, 0])

    def play(self, state, action):
        return np.array(super().play(state, action))


@pytest.mark.parametrize(("sims", "level", "fixed"), [(40, 4, (0.75, 1)), (200, 1, (0, 0.25))])
def test_it_scores_half_where_a_fixed_level_does_not(sims, level, fixed):
    rival = mcts_player(sims)
    assert 0.4 <= match(FOUR, adaptive_player(level, seconds=60), rival, 40, seed=7).score <= 0.6
    control = adaptive_player(level, seconds=60, adapt=False)
    assert fixed[0] <= match(FOUR, control, rival, 20, seed=7).score <= fixed[1]
    assert set(levels_of(control)) == {level}


@pytest.mark.parametrize("game", [FOUR, TicTacToe(), Heap(11), Arrays()])
@pytest.mark.parametrize("wrap", [lambda player: player, untold])
def test_each_result_moves_the_level_one_step_though_it_is_never_told(game, wrap):
    player, stairs = adaptive_player(1.5, seconds=60), Staircase(1.5)
    played = match(game, wrap(player), mcts_player(12), 12, seed=3, opening_plies=0)
    expected = []
    for number, record in enumerate(played.records):
        expected.append(stairs.start)
        stairs.lead = np.sign(record.result) * (-1) ** number
        stairs.next_game()
    assert levels_of(player) == pytest.approx([*expected, stairs.level])
    assert len(set(expected)) > 2


def test_it_follows_a_game_in_which_each_side_moves_twice():
    game = heap(
        size=20,
        player=lambda self, state: state[1] // 2,
        play=lambda self, state, action: (state[0] - action, (state[1] + 1) % 4),
        result=lambda self, state, player: 1 if player == (state[1] - 1) % 4 // 2 else -1,
    )
    match(game, untold(player := adaptive_player()), random_player, 6)
    assert len(levels_of(player)) == 6 + 1


def test_the_steps_shrink_and_the_level_keeps_to_its_range():
    stairs, steps = Staircase(9.0), []
    for lead in [-1] + [1] * 29:
        steps.append(stairs.step)
        stairs.lead = lead
        stairs.next_game()
    assert (steps[0], steps[3], steps[-1]) == (2, 1, 0.5)
    assert (stairs.earlier[1], stairs.level) == (10, 0)


def test_it_eases_off_within_a_game_and_a_move_taken_back_ends_that_game():
    player, state = adaptive_player(4), position(FOUR, "2 7")
    left = FOUR.play(state, player(FOUR, state, rng()))
    while levels_of(player)[-1] > 2:  # A rival who only ever plays at the edges soon loses.
        state = FOUR.play(left, max(FOUR.actions(left), key=lambda column: abs(column - 3)))
        left = FOUR.play(state, player(FOUR, state, rng()))
    assert levels_of(player) == [4, 2]
    player(FOUR, FOUR.initial(), rng())
    assert thinker_of(player).staircase.start == 2


def test_one_seed_gives_one_run_and_players_share_nothing():
    def run():
        return match(FOUR, load_player("adaptive:style=quiet,seconds=60"), mcts_player(30), 4)

    assert run() == run()


@pytest.mark.parametrize("game", [FOUR, TicTacToe()])
def test_a_widgets_recording_an_opinion_and_playing_itself_are_no_games(game):
    player = adaptive_player(2)
    play_against(game, player)
    play_game(game, player, player, rng())
    opinion(player, game, game.initial(), rng())
    thinker_of(player).new_game(game)
    assert levels_of(player) == [2]


@pytest.mark.parametrize("game", [FOUR, InPython(FOUR)])
def test_every_moves_value_is_alpha_betas(game):
    for state in random_positions(FOUR, 12):
        actions, sign = FOUR.actions(state), 1 - 2 * FOUR.player(state)
        rounds = Lookahead(game, Limits(), lambda: False).deepening(state, actions, 9, rng())
        for depth, values in zip(range(3), rounds, strict=False):
            for action, value in values.items():
                true = sign * alpha_beta(FOUR, FOUR.play(state, action), depth)
                assert np.clip(value, -1, 1) == pytest.approx(true)


@pytest.mark.parametrize("style", ["balanced", "attacking", "quiet"])
def test_it_errs_only_in_what_lies_beyond_its_level(style):
    win, block = position(FOUR, "1 7 1 7 1 6"), position(FOUR, "1 4 1 4 1")
    fork = position(FOUR, "3 3 4")  # Unless O plays 2 or 5, X gets an open three.
    assert len(choices(FOUR, win, level=0, style=style)) > 4
    assert set(choices(FOUR, win, level=1, style=style)) == {0}
    assert set(choices(FOUR, block, level=1, style=style)) > {0}
    assert set(choices(FOUR, block, level=2, style=style)) == {0}
    assert set(choices(FOUR, fork, level=2, style=style)) - {1, 4}
    assert set(choices(FOUR, fork, 10, level=4, style=style)) <= {1, 4}


def test_a_fraction_of_a_level_is_a_chance_of_one_more_ply():
    game = TreeGame([-1] * 19 + [1])
    seen = choices(game, game.initial(), 300, level=0.3)[19]
    assert 75 < seen < 130  # 0.3 + 0.7 / 20 of them.


def test_it_wins_soonest_loses_latest_and_knows_an_extra_turn():
    for tree, best in (([[[1]], 1, -1], 1), ([[1, -1], [[[-1]]]], 1)):
        rules = TreeGame(tree)  # As a game of its own, in which results are not points.
        game = SimpleNamespace(**{name: getattr(rules, name) for name in METHODS})
        assert set(choices(game, game.initial(), level=5)) == {best}
    for player in (0, 1):
        game = extra_turn(player)
        assert set(choices(game, game.initial(), style="quiet")) == {1}


def test_a_style_shifts_its_choice():
    state = position(FOUR, "1 4 1 5")  # Column 1 makes a threat.
    threats = [choices(FOUR, state, level=2, style=s)[0] for s in ("quiet", "attacking")]
    assert threats[0] < 3 and threats[1] > 25
    assert set(choices(FOUR, state, style=lambda game, state, action: 5 * (action == 6))) <= {6}


def test_playouts_stand_in_for_a_missing_evaluation():
    game = TreeGame([[[[1] * 9 + [-1]]], [[[-1] * 9 + [1]]]])  # Two plies show nothing.
    assert not hasattr(game, "evaluate")
    assert choices(game, game.initial(), level=2)[0] > 35


@pytest.mark.parametrize("style", ["balanced", "attacking"])
def test_it_keeps_to_its_time_with_slow_rules(style):
    def slowly(self, state, action):
        sleep(0.002 * self.is_slow)
        return Heap.play(self, state, action)

    game = heap(size=400, play=slowly, is_slow=False)
    player = adaptive_player(10, style=style, seconds=0.1)
    thinker_of(player).think(game, game.initial(), rng(), Limits(depth=1))
    type(game).is_slow, seconds = True, []
    for _ in range(3):
        began = monotonic()
        assert player(game, game.initial(), rng()) in (1, 2)
        seconds.append(monotonic() - began)
    assert 0.05 < min(seconds) < 0.2


def test_it_heeds_its_callers_limits():
    thinker, start = thinker_of(adaptive_player(10)), FOUR.initial()
    assert thinker.think(FOUR, start, rng(), Limits(depth=3, among=[0, 6]))[0] in (0, 6)
    assert thinker.think(FOUR, start, rng(), Limits(depth=3)).depth == 3
    assert thinker.think(FOUR, start, rng(), Limits(nodes=500)).nodes <= 500
    assert thinker.think(FOUR, start, rng(), Limits(deadline=0, clocked=True)).depth == 1
    assert adaptive_player(seconds=0.05)(Roundabout(1), 0, rng()) == 0


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("level=11", "level may be at most 10"),
        ("level=nan", "level must be a finite number"),
        ("style=wild", "style must be one of balanced, attacking, quiet"),
        ("seconds=-1", "seconds must be 0 or more"),
        ("adapt=perhaps", "adapt must be on or off"),
    ],
)
def test_bad_options_are_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        load_player(f"adaptive:{spec}")


def test_other_bad_input_is_refused():
    for game in (Dice(3), Cards(3)):
        with pytest.raises(InputError, match="adaptive"):
            adaptive_player()(game, 0, rng())
    with pytest.raises(InputError, match="over"):
        adaptive_player()(FOUR, position(FOUR, "1 2 1 2 1 2 1"), rng())
    with pytest.raises(InputError, match="a style's bonus"):
        adaptive_player(style=lambda game, state, action: None)(FOUR, FOUR.initial(), rng())
    with pytest.raises(InputError, match="only an adaptive player"):
        levels_of(random_player)


def test_the_commands_take_it(checkout, capsys, monkeypatch):
    game, spec = f"{checkout}/tests/readers_games.py:Heap", "adaptive:style=attacking,seconds=0.5"
    assert main(["match", game, spec, "random", "--games", "4"]) == 0
    monkeypatch.setattr("builtins.input", lambda prompt: "1")
    assert main(["play", game, spec, "--seed", "0"]) == 0
    assert f"{spec} plays" in capsys.readouterr().out
