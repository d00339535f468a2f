"""What runs in the page: it answers the requests of viz/play/in_page.js, by way of host.js.

A request has a `recipe` and a `level`, as opponents.py makes them, and the `line` of moves so far.
With `reply`, the opponent or the dice add one more. The answer is the position at the line's end.
"""

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cache
from time import monotonic
from typing import Any

import numpy as np

from playlab.arena.referee import next_action, require_legal
from playlab.arena.thinking import Limits, Thought, thinker_of
from playlab.course.browser.absent import NeedsInstall
from playlab.course.publish.guided import Asking, GuidedSearch
from playlab.course.publish.kinds import needs_of
from playlab.course.publish.remembered import Remembered
from playlab.errors import InputError
from playlab.games import CHANCE, load_game, require_valid
from playlab.games.kernels.adapter import kernels_of
from playlab.games.userfiles.loading import one_line
from playlab.games.userfiles.watchdog import readers_line
from playlab.viz.core.lines import Lines
from playlab.viz.play.widget import position_data

Data = dict[str, Any]


def answer(text: str) -> Generator[Any, Any, str]:
    """From the JSON of a request to that of {position} or {error}. It yields as `Asking` says."""
    request = json.loads(text)
    try:
        with _explained():
            table = _table(request["recipe"]["game"], request["recipe"]["player"])
            position = yield from table.answer(request)
            return json.dumps({"position": position}, allow_nan=False)
    except InputError as error:
        return json.dumps({"error": str(error)})


@contextmanager
def _explained() -> Iterator[None]:
    """Whatever goes wrong becomes one line."""
    try:
        yield
    except InputError:
        raise
    except NeedsInstall as need:
        raise InputError(f"it needs {need}, which a page lacks {_where(need)}".strip()) from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{one_line(error)} {_where(error)}".strip()) from None


def _where(error: BaseException) -> str:
    return f"({line})" if (line := readers_line(error)) else ""


class Table:
    """One game, and one opponent at any strength."""

    def __init__(self, game: str, player: str) -> None:
        self.game, self.rng = load_game(game), np.random.default_rng()
        self.lines = Lines(self.game, self.game.initial())
        self.player: Any = None
        kind = player.partition(":")[0]
        # As plain Python, a built-in game gets the readable searches, which are quicker here.
        wants_plain = needs_of(kind).searches and kernels_of(self.game)
        self.searched: Any = Remembered(self.game) if wants_plain else self.game
        if kind in ("zero", "alphago"):
            self.guided = GuidedSearch(self.searched, kind, self.rng)
        else:  # Imported late, so that a network does not wait for all the other players.
            from playlab.course.publish.chess_engine import clocked_chess_player
            from playlab.fast.chess_engine.engine import plays
            from playlab.players import load_player

            self.player = load_player(player)
            if kind == "alphabeta" and plays(self.game):
                self.searched, self.player = self.game, clocked_chess_player()
        require_valid(self.game)  # Now, or it would use up the time for the first reply.
        if thinker := thinker_of(self.player):
            thinker.new_game(self.searched)
        if kind == "perfect":  # Likewise, it solves the game now.
            self.player(self.game, self.lines.start, self.rng)

    def answer(self, request: Data) -> Asking[Data]:
        line, thought = tuple(request["line"]), None
        if request.get("reply"):
            action, thought = yield from self._reply(self.lines[line], request["level"])
            line += (require_legal(self.game, self.lines[line], action, "the opponent"),)
        position = position_data(self.lines, line)
        if position["turn"] is None:
            position |= _margin(self.game, self.lines[line])
        return position | ({"thought": thought} if thought else {})

    def _reply(self, state: Any, level: Data) -> Asking[tuple[int, Data | None]]:
        began, thinker = monotonic(), thinker_of(self.player)
        limits = Limits(began + level["seconds"], True, level.get("depth"), level.get("sims"))
        if self.game.player(state) == CHANCE or (self.player and not thinker):
            return next_action(self.game, state, [self.player] * 2, self.rng), None
        if thinker:
            thought, more = thinker.think(self.searched, state, self.rng, limits), Data()
        else:
            thought, more = yield from self.guided.think(state, limits, level.get("noise", (0, 0)))
        words = _in_words(thought, monotonic() - began)
        if thinker:
            words = f"{thinker.remark()} {words}".strip()
        return thought.action, {"words": words, **more}


_table = cache(Table)


def _in_words(thought: Thought, seconds: float) -> str:
    if thought.value is None:
        return ""
    done = f"ran {thought.nodes:,} simulations"
    if thought.depth:
        done = f"searched {thought.nodes:,} positions, to depth {thought.depth},"
    work = f"It {done} in {seconds:.2f}\N{NO-BREAK SPACE}s. " if thought.nodes else ""
    if thought.end is not None and thought.value:
        return f"{work}It sees a forced {'win' if thought.value > 0 else 'loss'}."
    value = f"{thought.value:+z.2f}".replace("-", "−")
    return f"{work}It rates its position {value}, where +1 is a win and −1 a loss."


def _margin(game: Any, state: Any) -> Data:
    """By how much a game for points has been won. Go's result says only who won."""
    is_go = hasattr(game, "komi") and kernels_of(game)
    points = abs(float(game.score(state) if is_go else game.result(state, 0)))
    return {"margin": f"{points:g}"} if points > 1 or is_go else {}
