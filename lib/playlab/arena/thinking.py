"""Thinking under a clock.

A player is a plain function. A built-in one also carries a Thinker, which can be given limits,
stopped from another thread, and asked what it thought.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from playlab.games.interface import Game, Player


class Thought(NamedTuple):
    """The best move so far, and what is known about it."""

    action: int
    value: float | None = None  # To the player who moves; None for no opinion.
    depth: int = 0  # 0 for a search that has no depth.
    nodes: int = 0
    end: int | None = None  # The plies to a forced win or loss, if one is proven.
    sequel: tuple[int, ...] = ()  # The moves expected to follow.


@dataclass
class Limits:
    """What the caller allows one search. The player's own budget holds too, if it was given one.

    Another thread may change `deadline`, a reading of `time.monotonic`: to stop, set it to -inf.
    """

    deadline: float = inf
    clocked: bool = False  # A deadline is set or will be, so a default budget is not needed.
    depth: int | None = None
    nodes: int | None = None
    among: Sequence[int] = ()  # If any are listed, choose one of these legal moves.
    needs_value: bool = False  # Search even if there is only one move.
    report: Callable[[Thought], None] | None = None  # Told of the best move so far, now and then.

    @property
    def is_watched(self) -> bool:
        """Might the search be stopped? If not, it need not keep looking at the clock."""
        return self.clocked or self.report is not None

    def expired(self) -> bool:
        return monotonic() > self.deadline

    def choices(self, game: Game[Any], state: Any) -> list[int]:
        return list(self.among or game.actions(state))


class Thinker:
    """The mind behind a player."""

    is_outside = False  # Is it another program?

    def think(
        self, game: Game[Any], state: Any, rng: np.random.Generator, limits: Limits
    ) -> Thought:
        raise NotImplementedError

    def judge(self, game: Game[Any], state: Any, rng: np.random.Generator) -> float | None:
        """An unfinished position's value to the player who moves; None for no opinion."""
        return self.think(game, state, rng, Limits(needs_value=True)).value

    def new_game(self, game: Game[Any], opening: Sequence[int] = ()) -> None:
        """A game begins with these moves. Raise InputError if it is not one that we can play."""

    def remark(self) -> str:
        """Anything more that its opponent might like to know, as whole sentences."""
        return ""

    def close(self) -> None:
        """Let go of any process. Thinking again starts another."""


def as_player(thinker: Thinker, name: str) -> Player:
    """The player who thinks with no limits but its own."""

    def player(game: Game[Any], state: Any, rng: np.random.Generator) -> int:
        return thinker.think(game, state, rng, Limits()).action

    player.__name__ = player.__qualname__ = name
    player._thinker = thinker  # type: ignore[attr-defined]
    return player


def thinker_of(player: Player) -> Thinker | None:
    """A built-in player's Thinker; not the one that `functools.wraps` copies to a wrapper."""
    found = None if hasattr(player, "__wrapped__") else getattr(player, "_thinker", None)
    return found if isinstance(found, Thinker) else None


@contextmanager
def attended(game: Game[Any], *players: Player) -> Iterator[None]:
    """Refuse players that cannot play this game; and afterwards, end their processes."""
    with ExitStack() as stack:
        for thinker in filter(None, map(thinker_of, players)):
            stack.callback(thinker.close)
            thinker.new_game(game)
        yield
