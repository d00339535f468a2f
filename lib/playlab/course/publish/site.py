"""`playlab publish`: a static site on which anyone plays one game against one player."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from inspect import cleandoc
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from playlab.arena.referee import play_game
from playlab.arena.thinking import attended
from playlab.course.browser import licences
from playlab.course.browser.bundle import PACKAGES, add_python, fetch
from playlab.course.publish.folder import own_files, write_site
from playlab.course.publish.installing import WORKER, install
from playlab.course.publish.kinds import needs_of
from playlab.course.publish.opponents import network_for, opponent_for, read_spec
from playlab.course.publish.own_files import Reading, files_read, imports, needed
from playlab.course.publish.rehearsal import rehearse
from playlab.errors import InputError
from playlab.games import Game, HasHiddenInformation, load_game, require_valid
from playlab.games.interface import require_perfect_information, require_unfinished
from playlab.games.registry import game_name
from playlab.games.userfiles.loading import names_a_file, source_of
from playlab.games.validation.first_use import is_built_in
from playlab.nets import predictor
from playlab.players import load_player, random_player
from playlab.solve.checkers.storage import cache_path
from playlab.viz.boards.widget import side_names
from playlab.viz.core.lines import Line, Lines
from playlab.viz.play.versus import Versus
from playlab.viz.play.widget import SMALL, is_small, position_data

PYTHON = "python"
ON_DEMAND = ("chess", "pygments")  # No game or player of the library's needs these to play.
UNUSED = ("playlab/pretrained/", "playlab/course/checks/", "playlab/course/publish/chapter")
GAMES, PLIES, BOTS_PLIES = 20, 200, 6  # Played here, to see which files are read.


class Published(NamedTuple):
    path: Path  # Of index.html.
    files: list[Path]  # Those of the reader's that the site now holds.
    strengths: list[str]
    size: int  # In bytes.


def publish(
    game_spec: str, player_spec: str, out: Path, title: str | None = None, rules: str | None = None
) -> Published:
    """Write the site into `out`. All that can be refused is refused before anything is written."""
    out = Path(os.path.expanduser(out))
    own_files(out)
    kind, options = read_spec(player_spec)
    with files_read() as opened:
        game = load_game(game_spec)
        _require_fit(game, game_spec, kind)
        line = _explore(game, GAMES if names_a_file(game_spec) else 0)
        if kind == "file":
            bot = load_player(player_spec)
            play_game(game, bot, bot, _rng(), max_plies=BOTS_PLIES)
        elif part := needs_of(kind).part:
            require_valid(game, part)
    with attended(game, *[] if kind == "file" else [load_player(player_spec)]):
        opponent = opponent_for(game_name(game), player_spec)  # One that can play this game.
    (game_there, player_there), files, contents = _gather([game_spec, opponent.player], opened)
    opponent = replace(opponent, player=player_there, files={**opponent.files, **contents})
    predict = predictor(game, network_for(game_name(game), options)) if kind == "zero" else None

    lines = Lines(game, game.initial())
    offer: dict[str, Any] = {
        "title": _title(game) if title is None else title,
        "aim": _rules(game) if rules is None else rules,
        "sides": side_names(game),
        "opening": position_data(lines, ()),
        "opponents": {"opponent": opponent.offer(game_there)},
    }
    page = Versus(game=offer, worker=f"{PYTHON}/{WORKER}", licences=f"{PYTHON}/{licences.FILE}")
    with TemporaryDirectory() as scratch:
        site, checkers_tables = Path(scratch, "site"), cache_path()
        fetched = fetch(
            (checkers_tables.parent if checkers_tables else Path(scratch)) / "downloads"
        )
        add_python(fetched, site / PYTHON, _packages(files), UNUSED)
        install(fetched, site / PYTHON, [opponent])
        rehearse(fetched, site / PYTHON, opponent.recipe(game_there), lines, line, predict)
        (site / "index.html").write_text(page.page(offer["title"]), "utf-8", "replace")
        write_site(site, out)
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    strengths = [level["label"] for level in opponent.levels]
    return Published(out / "index.html", sorted(files), strengths, size)


def _require_fit(game: Game[Any], spec: str, kind: str) -> None:
    if spec.strip().lower().startswith("openspiel:"):
        raise InputError("OpenSpiel is compiled code, which a web page cannot run")
    if isinstance(game, HasHiddenInformation):
        raise InputError(f"cannot publish {game_name(game)}: a page would show what is hidden")
    require_valid(game)
    require_unfinished(game, game.initial())
    if needs_of(kind).needs_perfect_information:
        require_perfect_information(game, kind)
    if kind == "perfect" and not is_small(game, game.initial()):
        raise InputError(f"a page can solve a game of {SMALL:,} states at most: try alphabeta")


def _explore(game: Game[Any], games: int) -> Line:
    """Use the rules as a page will, in random games, and give the moves of the longest.

    With no `games`, the first few moves of one will do.
    """
    rng, longest = _rng(), Line()
    for _ in range(games or 1):
        plies = PLIES if games else BOTS_PLIES
        line = play_game(game, random_player, random_player, rng, max_plies=plies).actions
        lines, longest = Lines(game, game.initial()), max(longest, line, key=len)
        for made in range(len(line) + 1):
            position_data(lines, line[:made])
    return longest


def _gather(
    specs: list[str], opened: set[Reading]
) -> tuple[list[str], set[Path], dict[str, bytes]]:
    """Each spec as the page knows it, the reader's files, and their contents by name there."""
    renamed, files, contents = [], set[Path](), dict[str, bytes]()
    top: Path | None = None
    for spec in specs:
        if names_a_file(spec):
            filename, _, name = spec.rpartition(":")
            main = Path(os.path.expanduser(filename)).resolve()
            top, place = top or main.parent, Path("playlab-player")
            if main.is_relative_to(top):  # A bot that lies beside the game, or below, stays there.
                place = main.parent.relative_to(top)
            for path in needed(main, opened):
                files.add(path)
                contents[(place / path.relative_to(main.parent)).as_posix()] = path.read_bytes()
            there = (place / main.name).as_posix()
            contents[there] = source_of(main).encode()  # A page guesses no encoding.
            spec = f"{there}:{name}"
        renamed.append(spec)
    return renamed, files, contents


def _packages(files: Iterable[Path]) -> list[str]:
    """What the library needs, and any other of the book's packages that these files import."""
    named = {name for path in files for name in imports(path, path.parent)}
    return [name for name in PACKAGES if name not in ON_DEMAND or name in named]


def _title(game: Game[Any]) -> str:
    name = game_name(game)
    return name[0].upper() + name[1:].replace(":", " ")


def _rules(game: Game[Any]) -> str:
    """The first paragraph of the docstring of a reader's class, or else of its file."""
    if is_built_in(game):
        return ""
    text = type(game).__doc__ or getattr(sys.modules.get(type(game).__module__), "__doc__", "")
    return " ".join(cleandoc(text or "").partition("\n\n")[0].split())


def _rng() -> np.random.Generator:
    return np.random.default_rng(0)
