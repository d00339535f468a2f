"""Training TD-Gammon at compiled speed, in memory or in a folder from which it can resume."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from itertools import count, islice
from math import inf
from os import PathLike
from time import monotonic, process_time
from typing import NamedTuple

import numpy as np

from playlab import __version__
from playlab.errors import InputError, require_count, require_number
from playlab.fast import gammon as fast
from playlab.games.backgammon import Backgammon
from playlab.games.kernels import unpack
from playlab.rl.gammon.network import MAX_HIDDEN, Judge, random_judge
from playlab.rl.gammon.storage import TRAINER, read_judge, save_judge
from playlab.runs.budget import checked_folder
from playlab.runs.folder import RunFolder
from playlab.runs.machine import hardware


@dataclass(frozen=True)
class Settings:
    """After n games the learning rate is `rate / (1 + n / slowing)`."""

    hidden: int = 80
    lam: float = 0.7
    rate: float = 0.06
    slowing: int = 20_000
    games: int = 1_000  # In each iteration.

    def __post_init__(self) -> None:
        require_count("hidden", self.hidden, 1, MAX_HIDDEN)
        require_number("lam", self.lam, 0, 1)
        require_number("rate", self.rate, 0, 10)
        require_count("slowing", self.slowing, 1)
        require_count("games", self.games, 1, 1_000_000)


class Progress(NamedTuple):
    """A run so far. `steps` counts positions learned from, and `seconds` is processor time."""

    iteration: int
    games: int
    steps: int
    seconds: float
    judge: Judge


def train(
    iterations: int | None = None,
    *,
    minutes: float | None = None,
    settings: Settings | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
) -> Iterator[Progress]:
    """Learn by self-play from random weights, and yield after each iteration.

    It stops after so many more iterations or minutes, whichever comes first. With `out`, every
    iteration is saved. A resumed run keeps its seed and settings, and ends as an unbroken one does.
    """
    if iterations is None and minutes is None:
        raise InputError("say how long to train, with minutes or iterations")
    folder = checked_folder(out, resume, seed, minutes, iterations=iterations)
    if not isinstance(settings, Settings | None):
        raise InputError(f"settings must be a gammon.Settings, not {settings!r:.40}")
    return _run(iterations, inf if minutes is None else minutes, settings, seed, folder, resume)


def settings_of(folder: RunFolder) -> tuple[Settings, int]:
    """A run's settings and seed."""
    return folder.settings(TRAINER, Settings)


def _run(
    iterations: int | None,
    minutes: float,
    settings: Settings | None,
    seed: int | None,
    folder: RunFolder | None,
    resume: bool,
) -> Iterator[Progress]:
    deadline = monotonic() + 60 * minutes
    with ExitStack() as stack:
        if folder:
            stack.enter_context(folder.claimed(resume))
            settings, seed = _agreed(folder, settings, seed)
        settings, seed = settings or Settings(), seed or 0
        if folder and folder.checkpoints():
            progress = _latest(folder)
        else:
            judge = random_judge(np.random.default_rng([0, seed]), settings.hidden)
            progress = Progress(0, 0, 0, 0.0, judge)
            _save(folder, progress)
        for _ in islice(count(), iterations):
            progress = _iterate(progress, settings, seed)
            _save(folder, progress)
            yield progress._replace(judge=progress.judge.copy())
            if monotonic() > deadline:
                return


def _iterate(before: Progress, settings: Settings, seed: int) -> Progress:
    iteration, games, steps, seconds, judge = before
    rng, began = np.random.default_rng([iteration + 1, seed]), process_time()
    w, start = tuple(judge), unpack(Backgammon(cube=False).initial())
    for played in range(games, games + settings.games):
        positions = fast.play_out(w, w, start, rng)
        rate = settings.rate / (1 + played / settings.slowing)
        fast.learn(w, positions, float(settings.lam), rate)
        steps += len(positions) - 1
    seconds += process_time() - began
    return Progress(iteration + 1, games + settings.games, steps, seconds, judge)


def _agreed(folder: RunFolder, settings: Settings | None, seed: int | None) -> tuple[Settings, int]:
    """The run's settings and seed, written down if it is new."""
    if not folder.holds_a_run():
        chosen = {"seed": int(seed or 0), "settings": asdict(settings or Settings())}
        made = {"playlab": __version__, "hardware": hardware()}
        folder.describe({"trainer": TRAINER, "game": "backgammon", **chosen, **made})
    stored = settings_of(folder)
    for name, given, kept in zip(("settings", "seed"), (settings, seed), stored, strict=True):
        if given is not None and given != kept:
            raise InputError(f"a resumed run keeps its {name}: {kept}")
    return stored


def _latest(folder: RunFolder) -> Progress:
    judge, header = folder.latest(read_judge)
    try:
        return Progress(**header["progress"], judge=judge)
    except (KeyError, TypeError) as error:
        raise InputError(f"the last checkpoint in {folder.path} has no progress in it") from error


def _save(folder: RunFolder | None, progress: Progress) -> None:
    if folder:
        counts = progress._asdict()
        judge = counts.pop("judge")
        for part in ("networks", "checkpoints"):
            save_judge(judge, folder.new_file(part, progress.iteration), progress=counts)
        folder.drop_old_checkpoints()
