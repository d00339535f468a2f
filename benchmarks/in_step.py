"""A network's games against any other player, in step, so that it searches them in one batch."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Condition
from typing import Any

import numpy as np

from playlab.arena.referee import GameRecord
from playlab.fast.batch_search.puct import batched_puct
from playlab.games.interface import Player
from playlab.nets import Network, evaluator
from playlab.nets.playing import BoundNetwork, rules_for
from playlab.selfplay import Settings
from playlab.selfplay.games import Plan
from playlab.selfplay.loop import CALIBRATION
from playlab.selfplay.replay import Replay
from playlab.selfplay.workers import play_games

Choose = Callable[[list[Any]], Sequence[int]]


def chooser(game: Any, network: Network, settings: Settings, sims: int) -> Choose:
    """The `zero` player's search, for many states at once. It is in int8 if self-play was."""
    rules, rng, sample = rules_for(game, network), np.random.default_rng(0), None
    if settings.int8:
        replay, plan = Replay(rules, settings), Plan(replace(settings, sims=2))
        replay.add(play_games(rules, evaluator(network), 16, plan, rng, 1))
        sample = replay.sample(CALIBRATION, rng).planes
    bound = BoundNetwork(game, network, sample)
    search = partial(batched_puct, bound.expand, sims=sims, **bound.options)
    return lambda states: search(rules.pack(states)).best.tolist()


def in_step(choose: Choose, games: Sequence[Callable[[Player], GameRecord]]) -> list[GameRecord]:
    """Call each of `games` with a player whose moves come from `choose`.

    Each has a thread, but only one runs at a time, so a rival on a clock has a core to itself.
    """
    turn, playing = Condition(), set(range(len(games)))
    questions: dict[int, Any] = {}
    answers: dict[int, int] = {}

    def player(number: int, game: Any, state: Any, rng: np.random.Generator) -> int:
        questions[number] = state
        turn.wait_for(lambda: number in answers or questions.keys() >= playing)
        if number not in answers:  # Every game is waiting, so search for them all.
            order = sorted(playing)
            answers.update(zip(order, choose([questions[n] for n in order]), strict=True))
            questions.clear()
            turn.notify_all()
        return answers.pop(number)

    def play(number: int) -> GameRecord:
        with turn:
            try:
                return games[number](partial(player, number))
            finally:
                playing.remove(number)
                turn.notify_all()

    with ThreadPoolExecutor(len(games)) as pool:
        return list(pool.map(play, range(len(games))))
