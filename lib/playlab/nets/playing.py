"""Making a network for a game, and asking it about positions."""

import re
import sys
from collections.abc import Sequence
from functools import cache
from math import prod, sqrt
from typing import Any

import numpy as np

from playlab.errors import InputError, require_count
from playlab.fast.batch_search.noise import blurred
from playlab.fast.batch_search.positions import checked_outputs
from playlab.fast.batch_search.puct import MAX_EDGES, Expand, batched_puct
from playlab.fast.batch_search.rules import BatchRules, Evaluator
from playlab.fast.batch_search.tree import PLAIN
from playlab.games.interface import Game, require_unfinished
from playlab.games.kernels.adapter import Planes
from playlab.games.registry import game_name
from playlab.games.validation.fingerprints import require_unchanged
from playlab.games.validation.first_use import require_valid
from playlab.nets.inference import onnx_function
from playlab.nets.models import Model, build_model, get_weights, named_variables
from playlab.nets.network import (
    Architecture,
    CustomArchitecture,
    Network,
    graph_of,
    model_of,
    probe,
)
from playlab.search.guided import Predictor
from playlab.search.policy import softmax
from playlab.search.sharper import FEW_MOVES

BATCH = 128

AnyNetwork = Network | Evaluator
"""A Network, a Keras model, or a function from a batch of planes to (logits, values)."""


def random_network(
    game: Game[Any],
    rng: np.random.Generator,
    *,
    blocks: int = 3,
    filters: int = 32,
    **design: Any,
) -> Network:
    """An untrained network. Its last layers start small, so it begins with almost no opinions.

    `design` may give any of `Architecture`'s further choices, such as `circular=True`.
    """
    rules = BatchRules(game)
    if design.get("history"):
        design |= {"step_planes": rules.step_planes, "extra_planes": rules.extra_planes}
        most = (rules.planes_shape[2] - rules.extra_planes) // rules.step_planes
        require_count("history", design["history"], 0, most)
    size = Architecture(rules.planes_shape, int(rules.num_actions), blocks, filters, **design)
    model = model_of(Network("", size, {}))
    weights, names = get_weights(model), {id(v): k for k, v in named_variables(model).items()}
    kernels = [(names[id(w)], tuple(w.shape)) for w in model.weights if w.name == "kernel"]
    # The order of the draws decides what a seed gives: towers, heads, and then dense layers.
    kernels.sort(key=lambda k: (-len(k[1]), k[1][:2] == (1, 1), "value" in k[0]))
    for name, shape in kernels:
        layer, gain = name.partition(".")[0], 1.0 if size.batch_norm else sqrt(2)
        ends_a_block = size.shortcuts and not size.batch_norm and re.search(r"block\d+b", layer)
        gain = 0.1 if layer in ("policy", "policy_cells", "value") or ends_a_block else gain
        weights[name] = rng.normal(0, gain / sqrt(prod(shape[:-1])), shape).astype(np.float32)
    return Network(game_name(game), size, weights)


def from_model(model: Model, size: CustomArchitecture, game: str = "") -> Network:
    """A reader's Keras model as it now stands. One with the wrong shapes is refused."""
    from playlab.nets.backend import keras
    from playlab.nets.learner import snapshot

    outputs = build_model(model, size.planes, size.num_actions, 0)(probe(size.planes))
    outputs = keras.tree.map_structure(keras.ops.convert_to_numpy, outputs)
    logits, _ = checked_outputs(outputs, 4, size.num_actions)
    if logits.size > 4 and logits.min() >= 0 and np.allclose(logits.sum(axis=1), 1, atol=1e-3):
        raise InputError("the model's first output must be logits: leave out its softmax")
    return snapshot(model, Network(game, size, {}))


def evaluator(network: AnyNetwork, sample: Planes | None = None) -> Evaluator:
    """A function from a batch of planes to every action's logit, and the values.

    Given a sample of typical planes, it runs in int8, which is quicker and a little less exact.
    """
    if _is_keras(network):  # Not every model knows the shape of its planes.
        bound = cache(lambda s: evaluator(from_model(network, CustomArchitecture(s, 0)), sample))
        return lambda planes: bound(np.shape(planes)[1:])(planes)
    if not isinstance(network, Network):
        return _from_function(network, 0)
    size = network.architecture

    def checked(name: str, planes: Any) -> Planes:
        planes, shape = np.asarray(planes, np.float32), size.planes
        if planes.shape[1:] not in (shape, _shortest(size)) or not len(planes):
            raise InputError(f"{name} must be a batch of shape {shape} each, not {planes.shape}")
        return planes

    calibration = [] if sample is None else [checked("the sample", sample)]
    if not np.isfinite(calibration).all():
        raise InputError("the sample holds NaN or infinity")
    if graph := graph_of(network):
        run: Any = onnx_function(graph, network.weights, *calibration)
    else:
        run = keras_evaluator(model_of(network), network)
    return _from_function(lambda planes: run(checked("planes", planes)), size.num_actions)


def _shortest(size: Any) -> tuple[int, ...]:
    """The planes without the past positions that the network ignores. It takes these too."""
    if not getattr(size, "history", 0):
        return size.planes
    return *size.planes[:2], size.history * size.step_planes + size.extra_planes


def keras_evaluator(model: Model, network: Network) -> Evaluator:
    """The network's weights in this model, on whatever device Keras has."""
    from playlab.nets.export import keras_function

    return _from_function(keras_function(model, network.weights), 0)


def rules_for(game: Game[Any], network: AnyNetwork) -> BatchRules:
    """Rules that draw no more of the past than this network looks at."""
    return BatchRules(game, getattr(getattr(network, "architecture", None), "history", 0))


def fitted(rules: BatchRules, network: AnyNetwork) -> AnyNetwork:
    """A Keras model becomes a Network. One for another game is refused; Go's komi may differ."""
    name, shapes = game_name(rules.game), (rules.planes_shape, int(rules.num_actions))
    if _is_keras(network):
        return from_model(network, CustomArchitecture(*shapes), name)
    if not isinstance(network, Network):
        return _from_function(network, rules.num_actions)
    size = network.architecture
    one_board = name.startswith("go:") and name.split(",")[0] == network.game.split(",")[0]
    if network.game != name and not one_board:
        raise InputError(f"this network was trained for {network.game}, not {name}")
    if (size.planes, size.num_actions) != shapes:
        raise InputError(
            f"this network takes planes {size.planes} and has {size.num_actions} actions, but "
            f"{name} now has planes {rules.planes_shape} and {rules.num_actions} actions"
        )
    return network


def _is_keras(network: Any) -> bool:
    return "keras" in sys.modules and isinstance(network, sys.modules["keras"].Model)


def _from_function(function: Any, actions: int) -> Evaluator:
    if not callable(function):
        raise InputError(f"give a Network, a Keras model or a function, not {function!r:.40}")
    return lambda planes: checked_outputs(function(planes), len(planes), actions)


class BoundNetwork:
    """A network bound to its game, with a cache of its evaluations. A `sample` is for int8."""

    def __init__(self, game: Game[Any], network: AnyNetwork, sample: Planes | None = None) -> None:
        self.game, self.rules = game, rules_for(game, network)
        self.using = network.search if isinstance(network, Network) else PLAIN
        # Self-play cannot afford to try every reply to each of a root's moves, but a match can.
        # In a game of few moves, `expand` already does so at every leaf.
        is_needed = self.using.proofs and self.rules.width > FEW_MOVES
        can_win = self.rules.can_win if is_needed else None
        self.options: dict[str, Any] = {"using": self.using, "can_win": can_win}  # For PUCT.
        self.evaluate = evaluator(fitted(self.rules, network), sample)
        require_valid(game, "planes")
        require_unchanged(game, getattr(network, "fingerprint", None))
        self.expand = self.expander()

    def expander(self) -> Expand:
        """Another `expand`, with a cache of its own. Each thread needs one."""
        return self.rules.expander(self.evaluate, cache=True, proofs=self.using.proofs)


def predictor(game: Game[Any], network: AnyNetwork) -> Predictor:
    """The network as the `predict(game, state)` that `search.puct` takes."""
    bound = BoundNetwork(game, network)
    return as_predictor(bound.rules, bound.rules.expander(bound.evaluate, cache=True))


def as_predictor(rules: BatchRules, expand: Expand) -> Predictor:
    def predict(_game: Game[Any], state: Any) -> tuple[list[float], float]:
        require_unfinished(rules.game, state)
        leaf = expand(rules.pack([state]), np.array([-1]))
        priors = softmax(leaf.logits[0, : leaf.counts[0]])
        return priors.tolist(), float(leaf.values[0] * (1 - 2 * leaf.players[0]))

    return predict


def choose_moves(
    game: Game[Any],
    network: AnyNetwork,
    states: Sequence[Any],
    sims: int,
    *,
    policy_noise: float = 0,
    value_noise: float = 0,
    seed: int = 0,
) -> list[int]:
    """The move that PUCT finds in each of many positions, searched together.

    There is no noise unless it is asked for, as in `zero_player`.
    """
    require_count("seed", seed)
    require_count("sims", sims)
    bound, rng = BoundNetwork(game, network), np.random.default_rng(seed)
    expand = blurred(bound.expand, policy_noise, value_noise, rng)
    size = max(1, min(BATCH, MAX_EDGES // ((sims + 1) * bound.rules.width)))
    batches = (bound.rules.pack(states[i : i + size]) for i in range(0, len(states), size))
    found = (batched_puct(expand, batch, sims, **bound.options) for batch in batches)
    return [int(action) for each in found for action in each.best]
