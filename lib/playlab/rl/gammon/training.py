"""Training TD-Gammon at compiled speed, in memory or in a folder from which it can resume."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike

import numpy as np

from playlab.errors import require_count, require_number
from playlab.fast import gammon as fast
from playlab.games.backgammon import Backgammon
from playlab.games.kernels.adapter import unpack
from playlab.rl.gammon.network import MAX_HIDDEN, ValueNetwork, random_network
from playlab.rl.gammon.storage import TRAINER, read_network, save_judge
from playlab.rl.gammon.trainer import GammonTrainer, Progress
from playlab.runs.folder import RunFolder
from playlab.runs.runner import Budget, Curve, Row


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


def train(
    iterations: int | None = None,
    *,
    minutes: float | None = None,
    settings: Settings | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
) -> Iterator[Progress[ValueNetwork]]:
    """Learn by self-play from random weights, and yield after each iteration.

    It stops after `iterations` more, or when another would not fit into `minutes`. With `out`, each
    is saved. A resumed run keeps its seed and settings, and ends as an unbroken one does.
    """
    return TdGammon().train(Budget(iterations, minutes=minutes), settings, seed, out, resume)


class TdGammon(GammonTrainer[ValueNetwork]):
    """A checkpoint holds the network and the totals."""

    name, settings_class, settings_name = TRAINER, Settings, "gammon.Settings"

    def start(self, settings: Settings, seed: int, stack: ExitStack) -> Row:
        self.settings, self.seed = settings, seed
        self.network = random_network(np.random.default_rng([0, seed]), settings.hidden)
        return {}

    def restore(self, folder: RunFolder) -> Curve:
        self.network, header = folder.latest(read_network)
        return self.restore_totals(header)

    def play_and_learn(self, games: int, steps: int, rng: np.random.Generator) -> tuple[int, int]:
        settings = self.settings
        weights, start = tuple(self.network), unpack(Backgammon(cube=False).initial())
        for _ in range(settings.games):
            positions = fast.play_out(weights, weights, start, rng)
            rate = settings.rate / (1 + games / settings.slowing)
            fast.learn(weights, positions, float(settings.lam), rate)
            games, steps = games + 1, steps + len(positions) - 1
        return games, steps

    def save(self, folder: RunFolder, curve: Curve) -> None:
        for part in ("networks", "checkpoints"):
            path = folder.new_file(part, self.totals["iteration"])
            save_judge(self.network, path, progress=self.totals)

    def progress(self, row: Row) -> Progress[ValueNetwork]:
        return Progress(**row, network=self.network.copy())
