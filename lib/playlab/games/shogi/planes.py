"""AlphaZero's 362 input planes, with the board turned so that the mover is at the bottom.

Each of the last 8 positions, newest first, has 45: the mover's P, L, N, S, G, B, R, K, +P, +L,
+N, +S, +B and +R; the opponent's; ones if it had stood once, twice and three times before; the
mover's P, L, N, S, G, B and R in hand, as shares of a full set; and the opponent's. Then come
the colour (ones for White), and plies played / 512, which stops at 1.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from playlab.games.jit import kernel
from playlab.games.kernels import Ints, Planes
from playlab.games.shogi.numbering import HAND, square_at
from playlab.games.shogi.sfen import FULL_SET
from playlab.games.shogi.state import MAX_PLIES, STEPS, ShogiState, set_up

PER_STEP, KINDS, REPEATS, HANDS = 45, 14, 28, 31
SHAPE = (9, 9, STEPS * PER_STEP + 2)

# cshogi numbers Black's pieces P L N S B R G K +P ... from 1, and White's from 17.
PLANE_OF_KIND = np.array([0, 0, 1, 2, 3, 5, 6, 4, 7, 8, 9, 10, 11, 12, 13])
SQUARES = np.array([square_at(row, column) for row in range(9) for column in range(9)])
SET_SIZES = np.array([FULL_SET[letter] for letter in HAND * 2])


@lru_cache(maxsize=16_384)
def _read(sfen: str) -> bytes:
    """The 81 squares, and then the two hands. The leaves of a search share most of their past."""
    board = set_up(sfen)
    black, white = board.pieces_in_hand
    return bytes(board.pieces + black + white)


def planes(state: ShogiState) -> Planes:
    past = np.frombuffer(b"".join(map(_read, state.recent)), np.uint8).reshape(-1, 81 + 14)
    plies, out = int(state.recent[0].rpartition(" ")[2]) - 1, np.empty(SHAPE, np.float32)
    keys, clock = np.frombuffer(state.keys, np.int64), min(plies / MAX_PLIES, 1.0)
    _draw(past, keys, state.player, clock, SQUARES, SET_SIZES, out)
    return out


@kernel
def _draw(
    past: NDArray[np.uint8],
    keys: Ints,
    us: int,
    clock: float,
    squares: Ints,
    set_sizes: Ints,
    out: Planes,
) -> None:
    even = np.zeros(out.shape[2], np.float32)  # The planes that are the same on every square.
    even[-2], even[-1] = us, clock
    for age in range(len(past)):
        first, then, repeats = PER_STEP * age, len(keys) - 1 - age, 0
        for earlier in range(then):
            repeats += keys[earlier] == keys[then]
        for repeat in range(min(repeats, 3)):
            even[first + REPEATS + repeat] = 1
        for held in range(14):
            even[first + HANDS + held] = past[age, 81 + (held + 7 * us) % 14] / set_sizes[held]
    for cell in range(81):
        here, square = out[cell // 9, cell % 9], squares[80 - cell if us else cell]
        for plane in range(len(even)):
            here[plane] = even[plane]
        for age in range(len(past)):
            owner, kind = divmod(np.int64(past[age, square]), 16)
            if kind:
                here[PER_STEP * age + KINDS * (owner ^ us) + PLANE_OF_KIND[kind]] = 1
