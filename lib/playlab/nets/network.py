"""A trained network as arrays and a graph, which are saved and played without TensorFlow."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from playlab.errors import InputError, require_count
from playlab.fast.batch_search.tree import PLAIN, Refinements
from playlab.games.validation.fingerprints import Fingerprint
from playlab.nets.inference import graph_entry, pop_graph, with_weights
from playlab.nets.models import Model, build_model, named_variables
from playlab.runs.files import Arrays, Header, read_arrays, write_arrays
from playlab.runs.folder import RunFolder

NORM_EPSILON = 1e-3
HEADS = ("logits", "values")

ILLEGAL = -1.0
"""What a policy target holds in place of a probability, where the move is not legal."""


class Batch(NamedTuple):
    """B examples to learn from."""

    planes: Any  # [B, rows, columns, channels]
    policy: Any  # [B, num_actions], the search's; ILLEGAL where a move is not legal
    value: Any  # [B, 1], for the player to move
    target: Any = None  # [B, ...], from the `target` that `train` was given
    boards: Any = None  # [B, rows, columns, ...], how the planes will change, if that is learned


@dataclass(frozen=True)
class Architecture:
    """The size of a residual network, and of the game it plays."""

    planes: tuple[int, ...]
    num_actions: int
    blocks: int
    filters: int
    circular: bool = False  # Convolutions take the last row to lie beside the first.
    shortcuts: bool = True  # Without them, a block is just two layers.
    shared: bool = True  # If not, the value head has a tower of its own.
    local_policy: bool = False  # Each cell gives the logits of its own actions.
    policy_filters: int = 8
    value_filters: int = 8
    value_units: int = 64
    batch_norm: bool = True  # Without it, each block starts out as the identity.
    pooling: bool = False  # The value head sees each filter's mean and maximum over the board.
    history: int = 0  # If set, it looks at only so many of the positions in the planes.
    step_planes: int = 0  # The game's planes for each of those positions,
    extra_planes: int = 0  # and its planes that come after them all.

    def __post_init__(self) -> None:
        require_count("num_actions", self.num_actions, 1, 100_000)
        require_design(self)
        object.__setattr__(self, "planes", tuple(self.planes))

    @property
    def ways(self) -> int:
        """How many logits each cell gives: action `ways * cell + way` is read from that cell."""
        return self.local_policy * (self.num_actions // (self.planes[0] * self.planes[1]))

    @property
    def other_actions(self) -> int:
        """How many logits, after those, come from a dense layer: a pass, or else all of them."""
        return self.num_actions - self.ways * self.planes[0] * self.planes[1]

    def shapes(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """The name and shape of every weight. It asks the Keras model, and so loads TensorFlow."""
        from playlab.nets.resnet import shared_model

        return ((name, v.shape) for name, v in named_variables(shared_model(self)).items())


@dataclass(frozen=True)
class CustomArchitecture:
    """All that is known of a reader's own model: what it takes, and how many logits it gives."""

    planes: tuple[int, ...]
    num_actions: int


DESIGN = [each.name for each in fields(Architecture)][2:-2]
"""The choices that do not depend on the game. Self-play has a setting for each."""


def require_design(design: Any) -> None:
    require_count("blocks", design.blocks, 0, 64)
    require_count("history", design.history, 0, 64)
    for name in ("filters", "policy_filters", "value_filters", "value_units"):
        require_count(name, getattr(design, name), 1, 1024)
    for name in ("circular", "shortcuts", "shared", "local_policy", "batch_norm", "pooling"):
        if not isinstance(getattr(design, name), bool):
            raise InputError(f"{name} must be True or False, not {getattr(design, name)!r:.40}")


@dataclass(frozen=True, eq=False)
class Network:
    """The weights of a policy-and-value network, and the name of the game that they are for."""

    game: str
    architecture: Architecture | CustomArchitecture
    weights: Arrays = field(repr=False)
    fingerprint: Fingerprint | None = field(default=None, repr=False)  # Of a reader's game.
    graph: bytes | None = field(default=None, repr=False)  # Its model, as exported to ONNX.
    model: Model = field(default=None, repr=False)  # In place of a graph that cannot be made.
    search: Refinements = field(default=PLAIN, repr=False)  # What suits the way it was trained.
    _graph_for: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self._graph_for not in (None, self.architecture):  # After `dataclasses.replace`.
            object.__setattr__(self, "graph", None)
        object.__setattr__(self, "_graph_for", self.architecture)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the network to one file, which `load_network` reads."""
        write_network(Path(path).expanduser(), self, {}, {})


def probe(shape: tuple[int, ...]) -> Any:
    """A fixed batch of planes, on which two forms of a network are compared."""
    return (np.sin(np.arange(4 * prod(shape)) ** 2.0) > 0.8).reshape(4, *shape).astype(np.float32)


def model_of(network: Network) -> Model:
    """A Keras model of the network's design. It may be shared, and hold other weights."""
    if network.model is not None:
        return network.model
    if isinstance(network.architecture, CustomArchitecture):
        raise InputError(
            "this network needs its own Keras model, which no file holds: give it as `model`, "
            "as in zero:path=DIR,model=FILE.py:NAME"
        )
    from playlab.nets.resnet import shared_model

    return shared_model(network.architecture)


def graph_of(network: Network) -> bytes | None:
    """A network that was made from weights alone is exported now, which loads TensorFlow."""
    if network.graph or network.model or isinstance(network.architecture, CustomArchitecture):
        return network.graph
    from playlab.nets.export import export

    return export(model_of(network), probe(network.architecture.planes), heads=2)


def load_network(path: str | PathLike[str], model: Any = None) -> Network:
    """The network in a file, or the latest one in a run folder.

    Only one that could not be exported needs its `model` again, in any form that `train` takes.
    """
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"there is no network or run at {path}")
    network, _, extras = RunFolder(path).read("self-play", read_network)
    if model is None or network.graph:
        return network
    from playlab.nets.learner import load

    model = build_model(model, network.architecture.planes, network.architecture.num_actions, 0)
    load(model, network, extras)
    return replace(network, model=model)


def write_network(path: Path, network: Network, header: Header, extras: Arrays) -> None:
    """A checkpoint is a network file with more in its header, and extra arrays."""
    about: Header = {"game": network.game, "architecture": asdict(network.architecture)}
    about |= {"fingerprint": network.fingerprint} if network.fingerprint else {}
    about |= {"search": network.search._asdict()}
    if network.model is not None:  # With no graph, these outputs tell its model from any other.
        from playlab.nets.export import keras_function

        outputs = keras_function(network.model, network.weights)(probe(network.architecture.planes))
        extras = extras | dict(zip(HEADS, outputs, strict=False))
    arrays = network.weights | extras | graph_entry(graph_of(network))
    write_arrays(path, "network", about | header | {"extras": list(extras)}, arrays)


def read_network(path: Path) -> tuple[Network, Header, Arrays]:
    header, weights = read_arrays(path, "network")
    try:
        sizes = dict(header["architecture"])
        kind: Any = Architecture if "blocks" in sizes else CustomArchitecture
        size, graph = kind(tuple(sizes.pop("planes")), **sizes), pop_graph(weights)
        moments = [name for name in weights if name.startswith(("adam.", "sgd."))]
        extras = {name: weights.pop(name) for name in header.get("extras", moments)}
        if not all(np.isfinite(weight).all() for weight in weights.values()):
            raise ValueError("a weight is NaN")
        if graph:
            with_weights(graph, weights)
        count = sum(weight.size for weight in weights.values())
        if not graph and kind is Architecture and count < size.blocks * size.filters**2:
            raise ValueError("it has too few weights")  # Before a vast model is built for them.
        network = Network(header["game"], size, weights, header.get("fingerprint"), graph)
        search = Refinements(*map(bool, Refinements(**header.get("search", {}))))
        return replace(network, search=search), header, extras
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error})") from error
