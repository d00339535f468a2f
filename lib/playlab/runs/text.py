"""Showing text that someone else wrote."""

from unicodedata import category

TURNS_TEXT = {*map(chr, range(0x202A, 0x202F)), *map(chr, range(0x2066, 0x206A))}


def printable(line: str) -> str:
    """Someone else's text, made unable to steer the terminal."""
    unsafe = ("Cc", "Cs", "Zl", "Zp")
    return "".join("\ufffd" if category(c) in unsafe or c in TURNS_TEXT else c for c in line)
