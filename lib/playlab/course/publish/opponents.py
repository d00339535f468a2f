"""From a player's name to what a page needs to play it: a recipe, its files, and its strengths."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from playlab.course.publish.kinds import KINDS
from playlab.course.publish.strengths import Level, by_depth, by_simulations, just, with_network
from playlab.errors import InputError
from playlab.games.userfiles.loading import names_a_file
from playlab.nets.inference import with_weights
from playlab.nets.network import Network, graph_of, load_network
from playlab.nets.shipped import shipped_path
from playlab.options import read_options, split_options
from playlab.players import alphago, zero
from playlab.players.alphabeta.player import USUAL_DEPTH
from playlab.players.mcts.plain import USUAL_SIMS
from playlab.players.specs import PLAYERS, PROTOCOL
from playlab.players.td import load_either, save_either
from playlab.rl.alphago.storage import load_alphago
from playlab.runs.files import Arrays


@dataclass(frozen=True)
class Opponent:
    """`player` is what table.py loads. It holds no path of this computer's."""

    title: str  # In a menu.
    name: str  # In a sentence.
    player: str
    levels: list[Level]  # The weakest first.
    graphs: Mapping[str, bytes] = field(default_factory=dict)  # ONNX, with their weights.
    files: Mapping[str, bytes] = field(default_factory=dict)  # For Python's working folder.

    def recipe(self, game: str) -> dict[str, Any]:
        graphs = {name: _address(graph, "onnx") for name, graph in self.graphs.items()}
        files = _address(_zipped(self.files), "zip") if self.files else None
        return {"game": game, "player": self.player, "graphs": graphs, "files": files}

    def offer(self, game: str) -> dict[str, Any]:
        """As viz/play/versus.js takes it."""
        words = {"title": self.title, "name": self.name}
        return words | {"levels": self.levels, "recipe": self.recipe(game)}

    def downloads(self) -> dict[str, bytes]:
        """What the recipe refers to."""
        files = [(_zipped(self.files), "zip")] if self.files else []
        graphs = [(graph, "onnx") for graph in self.graphs.values()]
        return {_address(data, kind): data for data, kind in graphs + files}


def read_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """A player's kind, which for the reader's own is "file", and its options; or a refusal."""
    kind, _, text = spec.partition(":")
    kind = kind.strip().lower()
    if PROTOCOL.match(spec):
        raise InputError("a web page cannot start an outside engine: publish one of the library's")
    if kind not in PLAYERS and names_a_file(spec):
        return "file", {}
    if kind not in KINDS:
        raise InputError(
            f"a page cannot play {spec!r}: choose from {', '.join(KINDS)}, or give my_bot.py:player"
        )
    options = read_options(split_options(text), PLAYERS[kind][1])
    too_much = {
        "a page has one thread: leave out threads": options.get("threads", 1) > 1,
        "a page has no endgame tables: leave out tables": options.get("tables"),
        "a page is too slow for td's second ply: leave out plies": options.get("plies", 1) > 1,
        "a page is too slow for AlphaGo's rollouts: leave out mix and policy=rollout": (
            options.get("mix") or options.get("policy") == "rollout"
        ),
        "a page's AlphaGo has the usual exploration constant: leave out c": "c" in options,
    }
    for refusal, applies in too_much.items():
        if applies:
            raise InputError(refusal)
    return kind, options


def opponent_for(game: str, spec: str) -> Opponent:
    """The opponent of this `spec`. A shipped network is found by the name of the `game`."""
    kind, options = read_spec(spec)
    plain = ":".join([kind, *spec.split(":", 1)[1:]])
    timed = "seconds" in options  # Then the clock alone bounds it, unless it is given more.
    match kind:
        case "zero":
            network = network_for(game, options)
            noise = options.get("policy_noise", 0), options.get("value_noise", 0)
            levels = with_network(options.get("sims", zero.USUAL_SIMS), noise)
            graphs = {"network": _standalone(graph_of(network), network.weights)}
            return Opponent("Trained network", "the network", kind, levels, graphs)
        case "alphago":
            parts = load_alphago(options.get("path"))
            policy = getattr(parts, options.get("policy", "supervised"))
            towers = {"policy": policy, "value": parts.value}
            graphs = {name: _standalone(t.exported(), t.weights) for name, t in towers.items()}
            levels = with_network(options.get("sims", alphago.USUAL_SIMS), (0, 0))
            return Opponent("AlphaGo, no rollouts", "AlphaGo", kind, levels, graphs)
        case "alphabeta":
            depth = options.get("depth", None if timed else USUAL_DEPTH)
            return Opponent("Alpha-beta", "alpha-beta", plain, by_depth(depth))
        case "mcts":
            sims = options.get("sims", None if timed else USUAL_SIMS)
            return Opponent("MCTS", "MCTS", plain, by_simulations(sims, USUAL_SIMS))
        case "adaptive":
            title = ", ".join(["Adaptive", *filter(None, [options.get("style")])])
            levels = just("automatic" if options.get("adapt", True) else "fixed")
            return Opponent(title, "the adaptive player", plain, levels)
        case "td":
            with TemporaryDirectory() as folder:
                save_either(load_either(options.get("path")), path := Path(folder, "td.npz"))
                files = {path.name: path.read_bytes()}
            levels = just("one turn ahead")
            return Opponent("TD-Gammon", "TD-Gammon", f"td:path={path.name}", levels, {}, files)
        case "file":
            name = spec.rpartition(":")[2]
            return Opponent(name, name, spec, just("as written"))
    return Opponent(kind.title(), f"the {kind} player", kind, just(f"{kind} moves"))


def network_for(game: str, options: Mapping[str, Any]) -> Network:
    """The network that `zero` plays with, given these options."""
    return load_network(options.get("path") or shipped_path(game))


def _standalone(graph: bytes | None, weights: Arrays) -> bytes:
    """A graph with its weights in it, and none of the notes that its converter left."""
    if graph is None:
        raise InputError(
            "this network could not be exported to ONNX, so a page cannot run it: "
            "train a model whose layers tf2onnx converts"
        )
    model = with_weights(graph, weights)
    for part in (model, model.graph, *model.graph.node):
        part.ClearField("doc_string")
    return bytes(model.SerializeToString())


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates in it, so that the same files give the same bytes."""
    with ZipFile(data := BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)
    return data.getvalue()


def _address(data: bytes, suffix: str) -> str:
    """Named by its contents, so that no browser plays an old copy from its cache."""
    return f"opponents/{sha256(data).hexdigest()[:16]}.{suffix}"
