"""A match between two networks, with all its games in step. It is far quicker than `match`."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any

import numpy as np

from playlab.arena.matches import MAX_GAMES, MatchResult, opening_length, summarise
from playlab.arena.referee import MAX_PLIES, GameRecord, random_opening
from playlab.errors import require_count
from playlab.fast.batch_search.puct import MAX_EDGES, Searched, batched_puct
from playlab.fast.batch_search.rules import BatchRules
from playlab.games.interface import Game
from playlab.nets.playing import AnyNetwork, BoundNetwork
from playlab.runs.machine import cores

BATCH = 64
MAX_THREADS = 4


def duel(
    game: Game[Any],
    a: AnyNetwork,
    b: AnyNetwork,
    games: int = 100,
    *,
    sims: int = 50,
    seed: int = 0,
    opening_plies: int | None = None,
    max_plies: int = MAX_PLIES,
) -> MatchResult:
    """The games that `match` would play between two `zero_player`s with these networks."""
    require_count("games", games, 1, MAX_GAMES)
    require_count("seed", seed)
    require_count("max_plies", max_plies)
    both = BoundNetwork(game, a), BoundNetwork(game, b)
    rules, width = both[0].rules, both[0].rules.width
    require_count("sims", sims, 0, MAX_EDGES // width - 1)
    plies, stop = opening_length(game, opening_plies), Event()

    def play(numbers: range) -> list[GameRecord]:
        rngs = [np.random.default_rng([number // 2, 0, seed]) for number in numbers]
        openings = [random_opening(game, plies, rng) for rng in rngs]
        sides = [partial(batched_puct, each.expander(), sims=sims, **each.options) for each in both]
        return _play(rules, sides, openings, np.array(numbers) % 2, max_plies, stop)

    size = max(1, min(BATCH, MAX_EDGES // ((sims + 1) * width * MAX_THREADS)))
    batches = [range(games)[first : first + size] for first in range(0, games, size)]
    with ThreadPoolExecutor(min(cores(), MAX_THREADS)) as pool:
        try:
            return summarise(record for records in pool.map(play, batches) for record in records)
        finally:
            stop.set()  # After Ctrl-C or an error, the threads give up at their next move.


def _play(
    rules: BatchRules,
    sides: Sequence[Callable[[Any], Searched]],
    openings: Sequence[Any],
    first: Any,
    max_plies: int,
    stop: Event,
) -> list[GameRecord]:
    """`first` says for each game which of the two sides is player 0."""
    moves = [list(opening) for opening in openings]
    starts = [rules.game.initial() for _ in moves]
    for i, opening in enumerate(moves):
        for action in opening:
            starts[i] = rules.game.play(starts[i], action)
    live, results = np.arange(len(moves)), np.zeros(len(moves))
    stopped = np.zeros(len(moves), bool)
    now = rules.after(rules.pack(starts), np.full(len(moves), -1))
    while True:
        results[live] = now.results
        if not rules.kernels:  # Those were scaled for the network, and a record has the game's own.
            for i in np.flatnonzero(now.counts == 0).tolist():
                results[live[i]] = rules.game.result(now.states[i], 0)
        stopped[live] = (now.counts > 0) & [len(moves[i]) >= max_plies for i in live]
        going = (now.counts > 0) & ~stopped[live]
        if stop.is_set() or not going.any():
            ends = zip(moves, results.tolist(), stopped.tolist(), strict=True)
            return [GameRecord(tuple(actions), result, cut) for actions, result, cut in ends]
        live, states, players = live[going], now.states[going], now.players[going]
        chosen = np.empty(len(live), np.int64)
        for number, side in enumerate(sides):
            if (turn := players ^ first[live] == number).any():
                chosen[turn] = side(states[turn]).best
        for i, action in zip(live.tolist(), chosen.tolist(), strict=True):
            moves[i].append(action)
        now = rules.after(states, chosen)
