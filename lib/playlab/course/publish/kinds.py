"""The library's players that a page can run, and what each asks of a game."""

from typing import NamedTuple

from playlab.games.validation.parts import Part


class Kind(NamedTuple):
    part: Part | None = None  # What it uses beyond the rules, which is checked before publishing.
    searches: bool = False  # It searches any game's tree afresh for each move.
    needs_perfect_information: bool = False


KINDS = {
    "zero": Kind("planes", searches=True, needs_perfect_information=True),
    "alphabeta": Kind("evaluate", searches=True, needs_perfect_information=True),
    "mcts": Kind(searches=True, needs_perfect_information=True),
    "adaptive": Kind("evaluate", searches=True, needs_perfect_information=True),
    "random": Kind(),
    "perfect": Kind(needs_perfect_information=True),
    "alphago": Kind(),
    "td": Kind(),
}


def needs_of(kind: str) -> Kind:
    """Nothing is known of a reader's own player, so nothing is asked on its behalf."""
    return KINDS.get(kind, Kind())
