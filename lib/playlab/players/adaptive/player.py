"""An opponent for people: it finds their level, has a style, errs plausibly, and is never slow."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from time import monotonic
from typing import Any

import numpy as np

from playlab.arena.thinking import Limits, Thinker, Thought, as_player, thinker_of
from playlab.errors import InputError, require_number
from playlab.fast.pruning import OutOfTime
from playlab.games import require_valid
from playlab.games.interface import Game, Player, require_perfect_information, require_unfinished
from playlab.options import Kinds
from playlab.players.adaptive.following import follows, is_same
from playlab.players.adaptive.lookahead import Lookahead, Values
from playlab.players.adaptive.staircase import TOP_LEVEL, Staircase
from playlab.players.alphabeta.player import MAX_SECONDS
from playlab.players.pauses import no_full_collections
from playlab.search.better import require_switch
from playlab.search.policy import softmax

OPTIONS: Kinds = {"level": float, "style": str.lower, "seconds": float, "adapt": bool}
USUAL_LEVEL, USUAL_SECONDS = 3, 1.0

STYLES = {"balanced": 0.0, "attacking": 0.3, "quiet": -0.3}
"""What each adds to a move's value, for each unit of its sharpness."""

Bonus = Callable[[Game[Any], Any, int], float]
"""A style of your own: `style(game, state, action)` is added to the move's value."""


def adaptive_player(
    level: float = USUAL_LEVEL,
    *,
    style: str | Bonus = "balanced",
    seconds: float | None = None,
    adapt: bool = True,
) -> Player:
    """A player that aims to win half of its games, whoever it meets.

    It looks `level` plies ahead, from 0 to 10, and has `seconds` for a move, or else one. Unless
    `adapt` is off, the level falls when it is ahead and rises when it is behind. It keeps that
    level from game to game, so make a new player for each person, and to repeat a match.
    """
    require_number("level", level, 0, TOP_LEVEL)
    if not (callable(style) or (isinstance(style, str) and style in STYLES)):
        raise InputError(f"style must be one of {', '.join(STYLES)}, not {style!r:.40}")
    if seconds is not None:
        require_number("seconds", seconds, 0, MAX_SECONDS)
    require_switch("adapt", adapt)
    return as_player(Adaptive(Staircase(float(level)), style, seconds, adapt), "adaptive")


def levels_of(player: Player) -> list[float]:
    """The level at which an adaptive player began each of its games, and then its level now."""
    if not isinstance(thinker := thinker_of(player), Adaptive):
        raise InputError("only an adaptive player has levels: make one with adaptive_player()")
    stairs = thinker.staircase
    return [*stairs.earlier, *[stairs.start] * thinker.is_answered, stairs.level]


def temperature(level: float) -> float:
    """How large a difference in value it is apt to overlook. That halves every two levels."""
    return float(0.1 * 2 ** (-level / 2))


def choose(values: Values, level: float, rng: np.random.Generator) -> int:
    """Small errors are common, and large ones rare."""
    chances = softmax(np.array(list(values.values())) / temperature(level))
    return int(rng.choice(list(values), p=chances))


@dataclass
class Adaptive(Thinker):
    staircase: Staircase
    style: str | Bonus
    seconds: float | None
    adapts: bool
    # The game in hand: its rules, our side, and the state that our last move left.
    game: Game[Any] | None = None
    side: int | None = None
    left: Any = field(default=None, repr=False)
    is_answered: bool = False  # Has anyone else replied to us? If not, the game does not count.

    @no_full_collections()
    def think(
        self, game: Game[Any], state: Any, rng: np.random.Generator, limits: Limits
    ) -> Thought:
        lookahead = self._lookahead(game, state, limits)
        self._follow(game, state)
        level, actions = self.staircase.level, list(dict.fromkeys(limits.choices(game, state)))
        depth = min(int(level + rng.random()), limits.depth or TOP_LEVEL)  # 2.3 is 3 at times.
        bonus = self._bonuses(lookahead, state, actions) if depth >= 2 else {}
        # However short its sight, it keeps the score with two plies: it must know that it has lost.
        rounds = _rounds(lookahead, state, actions, max(depth, 2), rng)
        depth = min(depth, len(rounds) - 1)
        action = choose({a: v + bonus.get(a, 0) for a, v in rounds[depth].items()}, level, rng)
        lead = float(np.clip(rounds[-1][action], -1, 1))
        self.side, self.left = game.player(state), game.play(state, action)
        if self.adapts:
            self.staircase.lead = lead
        return Thought(action, lead, len(rounds) - 1, lookahead.nodes)

    def judge(self, game: Game[Any], state: Any, rng: np.random.Generator) -> float:
        """Being asked for an opinion is no part of a game, and leaves the level alone."""
        lookahead = self._lookahead(game, state, Limits())
        depth = max(2, round(self.staircase.level))
        values = _rounds(lookahead, state, list(dict.fromkeys(game.actions(state))), depth, rng)[-1]
        return float(np.clip(max(values.values()), -1, 1))

    def new_game(self, game: Game[Any], opening: Sequence[int] = ()) -> None:
        require_perfect_information(game, "adaptive")
        require_valid(game, "evaluate")
        require_valid(game, "key")
        self._end_game()

    def remark(self) -> str:
        return f"Its level is now {self.staircase.level:.1f}, on a scale from 0 to {TOP_LEVEL}."

    def _end_game(self) -> None:
        if self.is_answered:
            self.staircase.next_game()
        self.staircase.lead, self.side, self.is_answered = 0.0, None, False

    def _follow(self, game: Game[Any], state: Any) -> None:
        """A new game, a change of sides and a move taken back all end the game as it stood."""
        if game.player(state) == self.side and follows(game, self.left, state):
            self.is_answered |= not is_same(self.left, state)
        else:
            self._end_game()

    def _lookahead(self, game: Game[Any], state: Any, limits: Limits) -> Lookahead:
        """Start the clock, but only after a game's first use, which may compile."""
        if game is not self.game:
            self.new_game(game)
            if len(actions := list(game.actions(state))):
                first, rng = Lookahead(game, Limits(), lambda: False), np.random.default_rng(0)
                for deepest in (1, TOP_LEVEL):  # A deep search is another kernel.
                    next(first.deepening(state, actions[:1], deepest, rng))
                game.play(state, actions[0])
            self.game = game
        require_unfinished(game, state)
        seconds = self.seconds
        if seconds is None:
            seconds = inf if limits.clocked else USUAL_SECONDS
        deadline = min(limits.deadline, monotonic() + 0.9 * seconds)  # Stopping takes time too.
        return Lookahead(game, replace(limits, deadline=deadline, clocked=True), limits.expired)

    def _bonuses(self, lookahead: Lookahead, state: Any, actions: list[int]) -> Values:
        """The style's liking for each move. It may take half of the time, or else goes without."""
        style, bonuses, deadline = self.style, Values(), lookahead.limits.deadline
        if not callable(style) and not STYLES[style]:
            return bonuses
        lookahead.limits.deadline = (monotonic() + deadline) / 2
        with suppress(OutOfTime):
            for action in actions:
                if lookahead.is_late():
                    break
                if callable(style):
                    bonuses[action] = style(lookahead.game, state, action)
                    require_number("a style's bonus", bonuses[action], -1000, 1000)
                else:
                    bonuses[action] = STYLES[style] * lookahead.sharpness(state, action)
        lookahead.limits.deadline = deadline
        return bonuses if len(bonuses) == len(actions) else {}


def _rounds(
    lookahead: Lookahead, state: Any, actions: list[int], depth: int, rng: np.random.Generator
) -> list[Values]:
    """The moves' values at each depth from 0 that there is time for, or need of."""
    rounds = [dict.fromkeys(actions, 0.0)]
    with suppress(OutOfTime):
        for values in lookahead.deepening(state, actions, depth, rng):
            rounds.append(values)  # One by one: time may run out between them.
    return rounds
