"""What each move seems to be worth, looking a given number of plies ahead, under a clock."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from statistics import fmean
from typing import Any

import numpy as np

from playlab.arena.thinking import Limits
from playlab.fast.pruning import Outcome
from playlab.games.interface import Game
from playlab.games.kernels.adapter import kernels_of
from playlab.players.alphabeta.player import WORTH_A_TABLE
from playlab.players.alphabeta.rounds import Compiled, Readable
from playlab.players.mcts.plain import for_playouts
from playlab.search import heuristic
from playlab.search.mcts import playout

Values = dict[int, float]
Search = Compiled | Readable

SURE = 1e6
"""A win that is seen in `depth` plies is worth SURE / depth, which no temperature can outweigh."""

PLAYOUT_WEIGHT = 0.5
"""The weight of random playouts, which stand in for an evaluation where the game has none."""


class Lookahead:
    """For one move's thinking. Its methods raise OutOfTime once `limits` or `stopped` says so."""

    def __init__(self, game: Game[Any], limits: Limits, stopped: Callable[[], bool]) -> None:
        self.game, self.limits, self.stopped, self.nodes = game, limits, stopped, 0

    def deepening(
        self, state: Any, actions: Sequence[int], deepest: int, rng: np.random.Generator
    ) -> Iterator[Values]:
        """The mover's value of each move at depths 1 to `deepest`, or until all is known."""
        search = self._searcher(deepest)
        values, unknown = Values(), list(actions)
        playouts: dict[int, list[float]] = {action: [] for action in actions}
        for depth in range(1, deepest + 1):
            guesses = 0
            for action in list(unknown):
                found = self._value(search, state, action, depth)
                values[action], guesses = found.value, guesses + found.guesses
                if abs(found.value) == 1 and search.ones_are_final:
                    values[action] = found.value * SURE / depth
                    unknown.remove(action)
                elif found.guesses and depth > 1 and not hasattr(self.game, "evaluate"):
                    while len(playouts[action]) < depth**2:
                        playouts[action].append(self._playout(state, action, rng))
                    values[action] += PLAYOUT_WEIGHT * fmean(playouts[action])
            yield dict(values)
            if not guesses or not unknown or max(values.values()) >= SURE / depth:
                return

    def sharpness(self, state: Any, action: int) -> float:
        """What a careless reply to this move would cost: the best reply's value, less the mean."""
        child = self.game.play(state, action)
        replies = self.game.actions(child)
        if len(replies) == 0 or self.game.player(child) == self.game.player(state):
            return 0.0
        search = self._searcher(2)
        values = [self._value(search, child, reply, 2).value for reply in replies]
        return max(values) - fmean(values)

    def is_late(self) -> bool:
        return self.limits.expired() or self.stopped()

    def _searcher(self, depth: int) -> Search:
        """With a table and move ordering, if the depth is enough to repay them."""
        if kernels_of(self.game):
            return Compiled(self.game, depth >= WORTH_A_TABLE, None)
        return Readable(self.game, depth > 2, heuristic)

    def _value(self, search: Search, state: Any, action: int, depth: int) -> Outcome:
        """One move alone has the whole window, so its value is never a mere bound."""

        def allowance(nodes: int) -> float:
            if depth == 1:
                return inf  # The first round always finishes, so that there is a move.
            return 0 if self.is_late() else (self.limits.nodes or inf) - self.nodes - nodes

        found = search(state, [action], depth, allowance)
        self.nodes += found.nodes
        return found

    def _playout(self, state: Any, action: int, rng: np.random.Generator) -> float:
        watched = for_playouts(self.game, self.limits)
        result = playout(watched, watched.play(state, action), rng)
        return -result if self.game.player(state) else result
