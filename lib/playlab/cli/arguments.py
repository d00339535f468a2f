"""The arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import asdict, replace
from typing import Any

from playlab.errors import InputError

SWITCHES = {"true": True, "on": True, "false": False, "off": False}
READERS: dict[type, Any] = {
    bool: SWITCHES.__getitem__,
    tuple: lambda text: tuple(map(int, text.replace(",", " ").split())),
}
WANTED = {
    bool: "on or off",
    int: "a whole number",
    float: "a number",
    tuple: "whole numbers with commas between them",
}


def add_game(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a name from `playlab games`, or FILE.py:NAME")


def add_player(parser: ArgumentParser, name: str = "player") -> None:
    examples = "random, perfect, alphabeta:depth=5, mcts:sims=1000, zero:sims=600, uci:stockfish"
    parser.add_argument(name, metavar=name.upper(), help=f"such as {examples} or FILE.py:NAME")


def add_seed(parser: ArgumentParser, default: int | None = 0) -> None:
    usual = "a new one each time" if default is None else default
    parser.add_argument("--seed", type=_seed, default=default, help=f"default: {usual}")


def read_changes(changes: list[str], types: dict[str, Any]) -> dict[str, Any]:
    """Each NAME=VALUE, with the value read as that setting's type."""
    found = {}
    for change in changes:
        name, _, text = (part.strip().lower() for part in change.partition("="))
        name = name.replace("-", "_")
        if name not in types:
            raise InputError(f"unknown setting {name!r}: choose from {', '.join(types)}")
        try:
            found[name] = READERS.get(types[name], types[name])(text)
        except (KeyError, ValueError):
            raise InputError(f"{name} must be {WANTED[types[name]]}, not {text[:40]!r}") from None
    return found


def changed(settings: Any, changes: list[str]) -> Any:
    """A dataclass of settings after each NAME=VALUE. A setting's type is that of its default."""
    types = {name: type(value) for name, value in asdict(type(settings)()).items()}
    return replace(settings, **read_changes(changes, types))


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 40):
        raise ArgumentTypeError(f"must be a whole number, 0 or more, not {text[:40]!r}")
    return int(text)
