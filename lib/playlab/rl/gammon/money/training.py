"""Training a money network, in memory or in a folder from which it can resume."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from playlab.errors import require_count, require_number
from playlab.games.backgammon.boards import CENTRED
from playlab.games.backgammon.rules import ALL_MEN, PLACES
from playlab.rl.gammon.money import soap
from playlab.rl.gammon.money.learning import START, less_luck, play_turn, throw
from playlab.rl.gammon.money.network import HEADS, MoneyNetwork, gradients, untrained
from playlab.rl.gammon.money.storage import FORMAT, TRAINER, checked, named, require_cube, save
from playlab.rl.gammon.money.values import ROLLS
from playlab.rl.gammon.network import MAX_HIDDEN
from playlab.rl.gammon.trainer import GammonTrainer, Progress
from playlab.runs.files import read_arrays, write_arrays
from playlab.runs.folder import RunFolder
from playlab.runs.runner import Budget, Curve, Row

WARM_UP = 300  # Updates over which the learning rate rises from 0.
DECAY = 0.02  # Weight decay.
RECENCY = 6  # The network that is kept is an average, in which update n counts as n ** 5.


@dataclass(frozen=True)
class Settings:
    """After n updates the learning rate is `rate / (1 + n / slowing)`."""

    cube: str = "learned"
    first: int = 192  # The widths of the three hidden layers.
    second: int = 64
    third: int = 48
    tables: int = 1_024  # Games played side by side. An update learns from one turn of each.
    rate: float = 0.01
    slowing: int = 4_000
    updates: int = 500  # In each iteration.

    def __post_init__(self) -> None:
        require_cube(self.cube)
        for name in ("first", "second", "third"):
            require_count(name, getattr(self, name), 1, MAX_HIDDEN)
        require_count("tables", self.tables, 1, 16_384)
        require_number("rate", self.rate, 0, 0.1)
        require_count("slowing", self.slowing, 1)
        require_count("updates", self.updates, 1, 1_000_000)


def train(
    iterations: int | None = None,
    *,
    minutes: float | None = None,
    settings: Settings | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
) -> Iterator[Progress[MoneyNetwork]]:
    """Learn by self-play from random weights. The arguments are those of `gammon.train`."""
    return PureTd().train(Budget(iterations, minutes=minutes), settings, seed, out, resume)


class PureTd(GammonTrainer[MoneyNetwork]):
    """A checkpoint holds all three networks, the optimiser, the games in play, and the totals."""

    name, settings_class, settings_name = TRAINER, Settings, "money.Settings"
    about = GammonTrainer.about | {"algo": TRAINER}

    def start(self, settings: Settings, seed: int, stack: ExitStack) -> Row:
        self.settings, self.seed = settings, seed
        rng, heads = np.random.default_rng([0, seed]), HEADS[settings.cube]
        self.learner = untrained(rng, [settings.first, settings.second, settings.third, heads])
        narrower = max(1, 2 * settings.first // 3)
        self.forecaster = untrained(rng, [narrower, settings.second, len(ROLLS) * heads])
        self.matrices = self.learner.layers + self.forecaster.layers
        self.average = self.learner.copy()
        self.optimiser = [soap.new_state(matrix) for matrix in self.matrices]
        self.boards = np.tile(START, (settings.tables, 1))
        self.owners = np.full(settings.tables, CENTRED)
        return {}

    def restore(self, folder: RunFolder) -> Curve:
        header, kept = folder.latest(lambda path: read_arrays(path, FORMAT))
        for name, array in self._arrays().items():
            np.copyto(array, kept[name].reshape(array.shape), casting="no")
        checked(self.learner)
        men = self.boards.reshape(-1, PLACES)  # Compiled code checks no bounds.
        if men.min() < 0 or (men.sum(axis=1) != ALL_MEN).any():
            raise ValueError("its boards are not backgammon's")
        return self.restore_totals(header)

    def play_and_learn(self, games: int, steps: int, rng: np.random.Generator) -> tuple[int, int]:
        settings = self.settings
        for _ in range(settings.updates):
            dice = throw(rng, settings.tables)
            turn = play_turn(self.learner, self.boards, self.owners, dice)
            error, forecasters = less_luck(self.forecaster, turn.activations[0], dice, turn.error)
            games, steps = games + turn.ended, steps + settings.tables
            learners = gradients(self.learner, turn.activations, error)
            self._update(learners + forecasters, steps // settings.tables)
        return games, steps

    def save(self, folder: RunFolder, curve: Curve) -> None:
        iteration = self.totals["iteration"]
        save(self.average, folder.new_file("networks", iteration), progress=self.totals)
        path = folder.new_file("checkpoints", iteration)
        write_arrays(path, FORMAT, {"progress": self.totals}, self._arrays())

    def progress(self, row: Row) -> Progress[MoneyNetwork]:
        return Progress(**row, network=self.average.copy())

    def _update(self, slopes: list[Any], n: int) -> None:
        rate = self.settings.rate / (1 + n / self.settings.slowing) * min(1, n / WARM_UP)
        for matrix, state, gradient in zip(self.matrices, self.optimiser, slopes, strict=True):
            matrix += rate * (soap.direction(state, gradient, n) - DECAY * matrix)
        for average, layer in zip(self.average.layers, self.learner.layers, strict=True):
            average += RECENCY / (n - 1 + RECENCY) * (layer - average)

    def _arrays(self) -> dict[str, Any]:
        arrays = named(self.average) | {"boards": self.boards, "owners": self.owners}
        for i, (matrix, state) in enumerate(zip(self.matrices, self.optimiser, strict=True)):
            arrays |= {f"{name}{i}": array for name, array in (state | {"matrix": matrix}).items()}
        return arrays
