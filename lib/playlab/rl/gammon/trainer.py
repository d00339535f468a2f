"""What the two backgammon trainers share: their totals, and their place in the runner."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from os import PathLike
from time import process_time
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from playlab.errors import InputError
from playlab.runs.runner import Budget, Curve, Limit, Row, Trainer, run

N = TypeVar("N")


class Progress(NamedTuple, Generic[N]):
    """A run so far. `steps` counts positions learned from, and `seconds` is processor time."""

    iteration: int
    games: int
    steps: int
    seconds: float
    network: N


class GammonTrainer(Trainer[Progress[N]]):
    """Of the curve, a checkpoint holds only the last row: the `totals`."""

    about: ClassVar[Row] = {"game": "backgammon"}
    settings_name: str  # As a user would import it.
    seed: int

    def __init__(self) -> None:
        self.totals: Row = {"iteration": 0, "games": 0, "steps": 0, "seconds": 0.0}

    @abstractmethod
    def play_and_learn(self, games: int, steps: int, rng: np.random.Generator) -> tuple[int, int]:
        """One iteration. It is given the games and steps so far, and returns their new totals."""

    def iterate(self, iteration: int, limit: Limit) -> Row:
        rng, began = np.random.default_rng([iteration, self.seed]), process_time()
        games, steps = self.play_and_learn(self.totals["games"], self.totals["steps"], rng)
        seconds = self.totals["seconds"] + process_time() - began
        self.totals = {"iteration": iteration, "games": games, "steps": steps, "seconds": seconds}
        return self.totals

    def restore_totals(self, header: Mapping[str, Any]) -> Curve:
        self.totals = {name: header["progress"][name] for name in self.totals}
        return [self.totals]

    def train(
        self,
        budget: Budget,
        settings: Any,
        seed: int | None,
        out: str | PathLike[str] | None,
        resume: bool,
    ) -> Iterator[Progress[N]]:
        if not isinstance(settings, self.settings_class | None):
            raise InputError(f"settings must be a {self.settings_name}, not {settings!r:.40}")
        changes = asdict(settings) if settings else {}
        return run(self, budget, self.about, changes, seed=seed, out=out, resume=resume)
