"""The trained networks that come with the library, each with the record of how it was made."""

import json
from pathlib import Path
from typing import Any

from playlab.errors import InputError
from playlab.games.interface import Game
from playlab.games.registry import game_name
from playlab.nets.network import Network, load_network

FOLDER = Path(__file__).parents[1] / "pretrained"


def shipped_network(game: Game[Any]) -> Network:
    """The library's trained network for a game."""
    return load_network(_file(game, ".npz"))


def shipped_record(game: Game[Any]) -> dict[str, Any]:
    """That network's `command`, `hardware`, `settings` and learning `curve`."""
    return json.loads(_file(game, ".json").read_bytes())


def shipped_ablations() -> dict[str, Any]:
    """The scores of short Hex `runs` that each change one setting, with their `command`."""
    return json.loads((FOLDER / "ablations.json").read_bytes())


def shipped_path(name: str) -> Path:
    """Where the network for the game of this name is, if there is one."""
    return FOLDER / (name.replace(":", "-") + ".npz")


def _file(game: Game[Any], suffix: str) -> Path:
    name = game_name(game)
    path = shipped_path(name).with_suffix(suffix)
    if not path.is_file():
        raise InputError(
            f"no network is shipped for {name}: make one with `playlab train`, "
            "and play it as zero:path=DIR"
        )
    return path
