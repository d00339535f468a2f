"""Connect Four's exact answers, pieced together from null-window searches.

Scores are Pascal Pons's, for the player to move: 0 for a draw; for a win, 22 less the discs that
the winner has played when it wins; for a loss, the negative of that.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from playlab.errors import InputError
from playlab.games.connect_four import RESULT, ConnectFour
from playlab.games.interface import Game
from playlab.games.kernels.adapter import Packed
from playlab.solve.connect_four.search import null_window
from playlab.solve.connect_four.table import new_table
from playlab.solve.connect_four.tactics import BOARD, BOTTOM, CELLS, playable, threats
from playlab.solve.standard import plays_like

TABLE_MEGABYTES = 128


class ConnectFourSolver:
    """A solver and its table. `nodes` counts the positions that it has expanded."""

    def __init__(self, *, megabytes: int = TABLE_MEGABYTES) -> None:
        self.game = ConnectFour()
        self.table = new_table(megabytes)
        self.nodes = 0

    def score(self, state: Packed) -> int:
        """The exact score, found by narrowing the range in which it can lie."""
        _require_position(state)
        lower, upper = -((_left(state) + 2) // 2), (_left(state) + 1) // 2
        while lower < upper:
            # Halve the range, but lean away from 0: a far target is a short game, and so a
            # shallow search, which may make the deep ones unnecessary.
            middle = (lower + upper) // 2
            middle = min(middle, -(-lower // 2)) if middle <= 0 else max(middle, upper // 2)
            bound = self._bound(state, middle + 1)
            lower, upper = (bound, upper) if bound > middle else (lower, bound)
        return lower

    def plies(self, state: Packed) -> int | None:
        """How long perfect play lasts, unless it is drawn."""
        if (score := self.score(state)) == 0:
            return None
        left = _left(state)  # Each point of score is one more pair of cells left empty.
        return 2 * ((left + 1) // 2 - score) + 1 if score > 0 else 2 * (left // 2 + score + 1)

    def best(self, state: Packed, actions: Iterable[int]) -> Iterator[int]:
        """Those of `actions` that keep the score."""
        score = self.score(state)
        return (action for action in actions if self.secures(state, action, score))

    def secures(self, state: Packed, action: int, score: int) -> bool:
        """Is this move's score at least `score`? With 1 that asks if it wins. It is one search."""
        _require_position(state)
        return self._bound(self.game.play(state, action), 1 - score) <= -score

    def move_values(self, state: Packed, *, at_most: int = 1) -> dict[int, int]:
        """Whether each move wins, draws or loses. Knowing that none beats `at_most` saves work."""
        _require_position(state)
        values = {}
        for action in self.game.actions(state):
            child = self.game.play(state, action)
            if at_most < 0 or (bound := self._bound(child, 1)) >= 1:
                values[action] = -1
            else:
                values[action] = int(at_most > 0 and (bound < 0 or self._bound(child, 0) < 0))
        return values

    def _bound(self, state: Packed, target: int) -> int:
        """A lower bound on the score if that is at least `target`, or else an upper bound."""
        mine, taken = state[1 + state[0]], state[1] | state[2]
        if state[RESULT] != 0:  # The last disc won.
            return -((_left(state) + 2) // 2)
        if threats(mine, taken) & playable(taken):
            return (_left(state) + 1) // 2
        bound, nodes = null_window(self.table, mine, taken, target)
        self.nodes += nodes
        return bound


@cache
def shared_solver() -> ConnectFourSolver:
    """The solver behind `solve`. Its table is made on first use, and lasts as long as Python."""
    return ConnectFourSolver()


def has_standard_rules(game: Game[Any]) -> bool:
    """Is this Connect Four? A subclass may have its own start or evaluation, but no other rule."""
    return plays_like(game, ConnectFour)


def _require_position(state: Packed) -> None:
    """The kernels check no bounds, and rely on each disc being on the board and supported."""
    if isinstance(state, tuple) and len(state) == 4 and state[0] in (0, 1):
        taken = state[1] | state[2]
        if not (state[1] & state[2] or taken & ~BOARD or taken & (taken + BOTTOM)):
            return
    raise InputError(f"{state!r} is not a Connect Four state: make one with `position`")


def _left(state: Packed) -> int:
    return CELLS - int(state[1] | state[2]).bit_count()
