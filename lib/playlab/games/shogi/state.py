"""A state, and the endings that depend on its history. cshogi knows only the position."""

import threading
from typing import Any, NamedTuple

import cshogi

STEPS = 8  # The positions that the planes show.
MAX_PLIES = 512
KEY_BYTES = 8


class ShogiState(NamedTuple):
    start: str  # The SFEN that the game began from.
    moves: bytes  # cshogi's moves since then, in two bytes each.
    keys: bytes  # The Zobrist key of every position, this one last.
    recent: tuple[str, ...]  # The last SFENs, this one first.
    checks: int  # Bit n is set if the position of n plies ago was check.
    player: int
    verdict: float | None  # Black's result, if a rule other than mate ends the game here.

    def __repr__(self) -> str:
        return f"<shogi after {len(self.moves) // 2} moves: {self.recent[0]}>"


class _Scratch(threading.local):
    """A board for each thread, since setting one up is quicker than making one."""

    def __init__(self) -> None:
        self.board = cshogi.Board()


_scratch = _Scratch()


def set_up(sfen: str) -> Any:
    """A cshogi board with this position, which lasts until the thread's next call."""
    board = _scratch.board
    board.set_sfen(sfen)
    return board


def begin(sfen: str) -> ShogiState:
    return _state(set_up(sfen), ShogiState(sfen, b"", b"", (), 0, 0, None), b"")


def after(state: ShogiState, board: Any, move: int) -> ShogiState:
    """The state after a legal move. `board` holds the position before it, and is changed."""
    board.push_move16(move)
    return _state(board, state, move.to_bytes(2, "little"))


def moves_of(state: ShogiState) -> list[int]:
    pairs = range(0, len(state.moves), 2)
    return [int.from_bytes(state.moves[i : i + 2], "little") for i in pairs]


def _state(board: Any, before: ShogiState, move: bytes) -> ShogiState:
    key = (board.zobrist_hash() % 2**64).to_bytes(KEY_BYTES, "little")
    checks, player = before.checks << 1 | board.is_check(), board.turn
    to_mover: float | None = None
    if before.keys.count(key) >= 3:
        to_mover = _repetition(checks, (len(before.keys) - before.keys.index(key)) // KEY_BYTES)
    elif board.is_nyugyoku():
        to_mover = 1.0
    elif board.move_number > MAX_PLIES:
        to_mover = 0.0
    verdict = 0.0 - to_mover if to_mover and player else to_mover
    recent = (board.sfen(), *before.recent[: STEPS - 1])
    moves, keys = before.moves + move, before.keys + key
    return ShogiState(before.start, moves, keys, recent, checks, player, verdict)


def _repetition(checks: int, plies: int) -> float:
    """For the mover, after a fourth repetition: a draw, unless one side gave check throughout."""
    suffered = all(checks >> age & 1 for age in range(0, plies, 2))
    given = all(checks >> age & 1 for age in range(1, plies, 2))
    return float(suffered - given)
