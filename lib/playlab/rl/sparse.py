"""A task with one reward, far from the start: fetch the key, and then open the door."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from playlab.errors import InputError, require_count
from playlab.rl.grid import MOVES

__all__ = ["ROOM", "KeyAndDoor"]

ROOM = """
D..S...
#####..
..~....
K......
"""
COLOURS = {
    ".": (245, 245, 245),
    "S": (11, 90, 148),
    "K": (240, 190, 30),
    "D": (30, 140, 90),
    "#": (70, 70, 70),
    "~": (200, 70, 20),
}


class KeyAndDoor(gymnasium.Env[int, int]):
    """From `S`, fetch the key `K` and take it to the door `D`, which pays 1. Nothing else pays.

    `#` is a wall, and `~` is fire, which ends the episode. It is cut short after `limit` steps.
    The state is the square's number, row by row, plus the count of squares once the key is held.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012
    render_mode = "rgb_array"

    def __init__(self, room: str = ROOM, limit: int = 50) -> None:
        require_count("limit", limit, 1)
        rows = _rows(room)
        self.squares, self.shape, self.limit = "".join(rows), (len(rows), len(rows[0])), limit
        self.observation_space = Discrete(2 * len(self.squares))  # type: ignore[assignment]
        self.action_space = Discrete(len(MOVES))  # type: ignore[assignment]
        self.start = self._state = self.squares.index("S")
        self._steps = 0

    def move(self, state: int, action: int) -> tuple[int, float, bool]:
        """The rules: the next state, the reward, and whether the episode has terminated."""
        has_key, square = divmod(state, len(self.squares))
        (row, column), (down, right) = divmod(square, self.shape[1]), MOVES[action]
        if 0 <= row + down < self.shape[0] and 0 <= column + right < self.shape[1]:
            ahead = square + down * self.shape[1] + right
            square = square if self.squares[ahead] == "#" else ahead
        here = self.squares[square]
        has_key |= here == "K"
        opened = here == "D" and has_key == 1
        return has_key * len(self.squares) + square, float(opened), opened or here == "~"

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps = self.start, 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        require_count("an action", action, 0, len(MOVES) - 1)
        self._state, reward, terminated = self.move(self._state, int(action))
        self._steps += 1
        return self._state, reward, terminated, self._steps >= self.limit and not terminated, {}

    def render(self) -> NDArray[np.uint8]:
        """A picture with a pixel for each square. The agent is blue."""
        has_key, square = divmod(self._state, len(self.squares))
        seen = list(self.squares.replace("S", ".").replace("K", "." if has_key else "K"))
        seen[square] = "S"
        return np.array([COLOURS[mark] for mark in seen], np.uint8).reshape(*self.shape, 3)


def _rows(room: str) -> list[str]:
    if not isinstance(room, str):
        raise InputError(f"a room is text with a line for each row, not {type(room).__name__}")
    rows = room.split()
    if len(set(map(len, rows))) != 1:
        raise InputError("a room needs at least one row, and its rows must be of one length")
    if unknown := sorted(set("".join(rows)) - set(COLOURS)):
        raise InputError(f"a room is drawn with {' '.join(COLOURS)}, not {unknown[0]!r}")
    for mark in "SKD":
        if room.count(mark) != 1:
            raise InputError(f"a room needs one {mark}, but this has {room.count(mark)}")
    return rows
