"""Reading SFEN. cshogi trusts its input and can crash on it, so all is checked here first."""

import re
import unicodedata
from collections import Counter

import cshogi

from playlab.errors import InputError
from playlab.games.board_text import PROMOTED

MAX_MOVE_NUMBER = 9_999
FULL_SET = {"P": 18, "L": 4, "N": 4, "S": 4, "G": 4, "B": 2, "R": 2, "K": 2}
NAMES = dict(
    zip(
        FULL_SET,
        ["pawn", "lance", "knight", "silver", "gold", "bishop", "rook", "king"],
        strict=True,
    )
)
ROWS_NEEDED = {"P": 1, "L": 1, "N": 2}  # In front of it, for the piece ever to move.

RANK = re.compile(r"([1-9]|[gkGK]|\+?[plnsbrPLNSBR]){1,9}")
HELD = re.compile(r"([1-9][0-9]?)?([plnsgbrPLNSGBR])")


def read_position(text: str) -> tuple[str, list[str]]:
    """A sound SFEN and the moves after it, from an SFEN or what follows `position` in USI."""
    words = unicodedata.normalize("NFKC", text).replace("\ufeff", "").partition(";")[0].split()
    for prefix in ("position", "sfen"):
        if words and words[0].lower() == prefix:
            del words[0]
    if words and words[0].lower() == "startpos":
        words[:1] = cshogi.STARTING_SFEN.split()
    end = next((i for i, word in enumerate(words) if word.lower() == "moves"), len(words))
    if end not in (3, 4):
        raise InputError(
            f"{text.strip()[:30]!r} is not an SFEN, which has four fields: the board, b or w, "
            "the pieces in hand or -, and the move number"
        )
    board, turn, hands, number = [*words[:end], "1"][:4]
    if turn.lower() not in ("b", "w"):
        raise InputError(f"the side to move must be b or w, not {turn[:20]!r}")
    if not re.fullmatch(r"[0-9]{1,9}", number) or int(number) > MAX_MOVE_NUMBER:
        raise InputError(f"the move number must be at most {MAX_MOVE_NUMBER:,}: {number[:20]!r}")
    rows, held = _checked_rows(board), _checked_hands(hands)
    _require_one_set(board, held)
    _require_playable(rows)
    hands = "".join(f"{count}{letter}" for letter, count in held.items()) or "-"
    mover, other = ("w", "b") if turn.lower() == "w" else ("b", "w")
    if cshogi.Board(f"{board} {other} {hands} 1").is_check():
        raise InputError("the side that is not to move is in check")
    return cshogi.Board(f"{board} {mover} {hands} {max(int(number), 1)}").sfen(), words[end + 1 :]


def rows_of(board: str) -> list[str]:
    """An SFEN's first field with one character a square: "." if empty, TYEAHD if promoted."""
    for promoted, letter in PROMOTED.items():
        board = board.replace("+" + letter, promoted)
    return re.sub(r"\d", lambda run: "." * int(run[0]), board).split("/")


def _checked_rows(board: str) -> list[str]:
    ranks = board.split("/")
    if len(ranks) != 9:
        raise InputError(f"the board has {len(ranks)} ranks, and needs 9")
    for name, rank in zip("abcdefghi", ranks, strict=True):
        if not RANK.fullmatch(rank) or re.search(r"\d\d", rank) or len(rows_of(rank)[0]) != 9:
            raise InputError(f"rank {name} is {rank[:20]!r}, which is not 9 squares of SFEN")
    return rows_of(board)


def _checked_hands(hands: str) -> Counter[str]:
    if hands != "-" and HELD.sub("", hands):
        raise InputError(f"the pieces in hand must be like 2Pb, or -, not {hands[:20]!r}")
    held: Counter[str] = Counter()
    for count, letter in HELD.findall(hands):
        held[letter] += int(count or 1)
    return held


def _require_one_set(board: str, held: Counter[str]) -> None:
    for side, king in (("Black", "K"), ("White", "k")):
        if board.count(king) != 1:
            raise InputError(f"{side} has {board.count(king)} kings, and needs one")
    for letter, most in FULL_SET.items():
        if (count := board.upper().count(letter) + held[letter] + held[letter.lower()]) > most:
            raise InputError(f"there are {count} {NAMES[letter]}s, and a set has {most}")


def _require_playable(rows: list[str]) -> None:
    for side, seen in (("Black", rows), ("White", [row.swapcase() for row in reversed(rows)])):
        for letter, needed in ROWS_NEEDED.items():
            if letter in "".join(seen[:needed]):
                raise InputError(f"{side} has a {NAMES[letter]} that could never move")
        if any(file.count("P") > 1 for file in zip(*seen, strict=True)):
            raise InputError(f"{side} has two pawns on one file")
    black, white = (divmod("".join(rows).index(king), 9) for king in "Kk")
    if abs(black[0] - white[0]) <= 1 and abs(black[1] - white[1]) <= 1:
        raise InputError("the kings stand next to each other")
