"""Running the loop to a budget, in a folder that survives being killed."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from playlab.errors import InputError, require_count
from playlab.fast.batch_search.rules import BatchRules, require_learnable
from playlab.games.interface import Game
from playlab.games.registry import game_name
from playlab.games.validation.fingerprints import fingerprint
from playlab.games.validation.first_use import is_built_in, require_valid
from playlab.nets.models import Variables, assign, build_model, to_arrays
from playlab.nets.network import DESIGN, Architecture, Network, read_network, write_network
from playlab.nets.playing import fitted, random_network, rules_for
from playlab.runs.files import Arrays
from playlab.runs.folder import RunFolder
from playlab.runs.machine import cores
from playlab.runs.runner import Budget, Curve, Limit, Row, Trainer, run
from playlab.selfplay.changes import changed_rule
from playlab.selfplay.cluster import ray_workers
from playlab.selfplay.episodes import Episode
from playlab.selfplay.games import Search
from playlab.selfplay.loop import AlphaZero, Counts, Parts
from playlab.selfplay.recipes import default_settings
from playlab.selfplay.replay import Target, window_size
from playlab.selfplay.settings import Settings
from playlab.selfplay.storage import load_run, write_games

MAX_WORKERS = 256
MAX_DEFAULT_WORKERS = 4  # More threads than this mostly queue for Python's lock.


@dataclass(frozen=True)
class Progress:
    """A run after one more iteration. The counts and seconds are totals since it began."""

    iteration: int
    games: int
    positions: int
    steps: int
    seconds: float
    policy_loss: float
    value_loss: float
    network: Network = field(repr=False)
    episodes: list[Episode] = field(repr=False)
    figures: dict[str, Any] = field(default_factory=dict)  # Of the gate, resigning and own loss.


def train(
    game: Game[Any],
    *,
    iterations: int | None = None,
    minutes: float | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    settings: Settings | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    model: Any = None,
    loss: Any = None,
    target: Target | None = None,
    search: Search | None = None,
    network: Network | None = None,
) -> Iterator[Progress]:
    """Learn a game by self-play, and yield after each iteration. Nothing runs until you iterate.

    It stops after `iterations` more iterations, or when another would not fit into `minutes`; the
    first always runs. With `out`, every iteration is saved there, and `resume` goes on from the
    last one, with the run's own settings and seed. A new run's seed is 0 unless given.

    The `workers` are threads; or, with `ray="local"` or a cluster's address, processes on Ray.

    `model` is a Keras model from planes to [logits, value, ...], which is trained in place; or a
    function `(shape, actions)` that makes one. `loss(batch, outputs)` replaces `alphazero_loss`,
    and finds in `batch.target` what `target(example)` returned. `search(game, state, sims, predict,
    rng)` returns a weight for each legal action, and a value. Give each of them again to resume.
    A new run starts from the weights of `network`, if there is one.

    A new run's `settings` are by default `recipe(game)`. That is tuned to its own network and
    search, so with a part of your own, or a `network` that it did not make, they are `Settings()`.
    """
    if not isinstance(settings, Settings | None):
        raise InputError(f'settings must be Settings, as from preset("laptop"): {settings!r:.40}')
    if not isinstance(network, Network | None):
        raise InputError(f"network must be a Network; a Keras model is a `model`: {network!r:.40}")
    for name, part in {"loss": loss, "target": target, "search": search}.items():
        if part is not None and not callable(part):
            raise InputError(f"{name} must be a function, not {part!r:.40}")
    if workers is not None:
        require_count("workers", workers, 1, MAX_WORKERS if ray in (None, "local") else 100_000)
    if ray is not None and not isinstance(ray, str):
        raise InputError(f'ray must be "local" or an address, not {ray!r:.40}')
    require_learnable(game)
    budget, rules = Budget(iterations=iterations, minutes=minutes), BatchRules(game)
    parts = Parts(model, loss, target, search)
    if not (resume and out is not None and RunFolder(out).holds_a_run()):  # That has its own.
        own_parts = any(part is not None for part in parts)
        settings = settings or default_settings(game, own_parts, network)
        if settings.symmetries:
            require_valid(game, "symmetries")
    changes = asdict(settings) if settings else {}
    if network and isinstance(network.architecture, Architecture):
        changes |= {name: getattr(network.architecture, name) for name in DESIGN}
    elif network and model is None:
        raise InputError("this network was made from a model of your own: give that `model` too")
    trainer = SelfPlay(rules, parts, network, workers, ray)
    about = {"game": game_name(game)}
    return run(trainer, budget, about, changes, seed=seed, out=out, resume=resume)


def device() -> str:
    """What training will run on, in words. Asking loads TensorFlow."""
    from playlab.nets.backend import DEVICE

    return DEVICE


@dataclass
class SelfPlay(Trainer[Progress]):
    """What the runner needs of the loop."""

    rules: BatchRules
    parts: Parts
    first: Network | None
    workers: int | None
    ray: str | None

    name, settings_class = "self-play", Settings

    def __post_init__(self) -> None:
        self.game = self.rules.game

    def start(self, settings: Settings, seed: int, stack: ExitStack) -> Row:
        own = [name for name, part in self.parts._asdict().items() if part is not None]
        if self.description and own != (theirs := self.description.get("own", [])):
            raise InputError(
                f"this run was begun with {_listed(theirs)}, but is given {_listed(own)}: "
                "resume it with the same (--model, on the command line)"
            )
        if settings.symmetries:
            require_valid(self.game, "symmetries")
        workers: Any = self.workers or min(cores(), MAX_DEFAULT_WORKERS)
        if self.ray is not None:
            cluster = ray_workers(self.ray, self.workers, self.game, self.parts.search)
            workers = stack.enter_context(cluster)
        if "model" in own and settings.foresight:
            raise InputError("foresight is for the library's network: give yours a head and a loss")
        model, network = self._untrained(settings, seed)
        self.rules = rules_for(self.game, network)
        if self.ray is not None and "model" in own and not network.graph:
            raise InputError("a model that cannot be exported cannot go to Ray: use threads")
        search = settings.match_refinements
        network = replace(network, fingerprint=fingerprint(self.game), search=search)
        parts = self.parts._replace(model=model)
        self.zero = AlphaZero(self.rules, network, parts, settings, seed, workers)
        if self.first:
            self._load(self.first, {})
        return {"device": device(), "workers": getattr(workers, "count", workers), "own": own}

    def iterate(self, iteration: int, limit: Limit) -> Row:
        self.episodes, (policy_loss, value_loss, loss) = self.zero.iterate()
        figures = self.zero.figures | ({"loss": loss} if self.parts.loss else {})
        row = asdict(self.zero.done) | {"policy_loss": policy_loss, "value_loss": value_loss}
        return row | ({"figures": figures} if figures else {})

    def progress(self, row: Row) -> Progress:
        return Progress(**row, network=self.zero.latest, episodes=self.episodes)

    def save(self, folder: RunFolder, curve: Curve) -> None:
        """The checkpoint goes last: until it is there, the other two files count for nothing."""
        network, file = self.zero.latest, partial(folder.new_file, iteration=len(curve))
        if curve:
            write_games(file("games"), self.episodes, self.rules.num_actions)
            network.save(file("networks"))
            moments = to_arrays(self._unfinished())
            write_network(file("checkpoints"), network, {"curve": curve}, moments)
        elif file("networks").exists():  # The run was killed in its first iteration.
            self._load(*read_network(file("networks"))[::2])
        else:
            network.save(file("networks"))

    def changed_rule(self, folder: RunFolder) -> str:
        if is_built_in(self.game) or not folder.checkpoints():
            return super().changed_rule(folder)
        return changed_rule(self.game, load_run(folder.path), folder.latest(read_network)[0])

    def restore(self, folder: RunFolder) -> Curve:
        """Bring back the optimiser and the replay window, to go on as if unbroken."""
        zero, stored = self.zero, load_run(folder.path)
        network, _, extras = folder.latest(read_network)
        if network.fingerprint:
            zero.latest = replace(zero.latest, fingerprint=network.fingerprint)
        self._load(network, extras)
        assign(self._unfinished(), extras)
        zero.done = Counts(**{name: stored.curve[-1][name] for name in asdict(zero.done)})
        keep = window_size(zero.done.positions, stored.settings)
        for row in stored.curve:
            if row["positions"] > zero.done.positions - keep:
                zero.replay.add(stored.episodes(row["iteration"]))
                zero.replay.keep(keep)
        zero.figures = dict(stored.curve[-1].get("figures", {}))
        if "best_iteration" in zero.figures:
            weights = stored.network(zero.figures["best_iteration"]).weights
            zero.best = replace(zero.latest, weights=weights)
        return stored.curve

    def _unfinished(self) -> Variables:
        """What learning needs besides the network, which may be an average, and a head short."""
        learner, settings = self.zero.learner, self.zero.settings
        return learner.moments | (learner.live if settings.averaging or settings.foresight else {})

    def _untrained(self, settings: Settings, seed: int) -> tuple[Any, Any]:
        """The model that will learn, and the network that it now is."""
        from playlab.nets.learner import snapshot
        from playlab.nets.resnet import keras_model

        rules = self.rules
        if self.parts.model is not None:
            model = build_model(self.parts.model, rules.planes_shape, int(rules.num_actions), seed)
            return model, fitted(rules, model)
        design = {name: getattr(settings, name) for name in DESIGN}
        network = random_network(self.game, np.random.default_rng([seed, 0]), **design)
        return (model := keras_model(network)), snapshot(model, network)

    def _load(self, network: Network, extras: Arrays) -> None:
        from playlab.nets.learner import load

        fitted(self.rules, network)
        load(self.zero.learner.model, network, extras)
        self.zero.latest = self.zero.best = self.zero.learner.snapshot(self.zero.latest)


def _listed(parts: list[str]) -> str:
    return f"its own {' and '.join(parts)}" if parts else "no model, loss or search of its own"
