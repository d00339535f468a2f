"""Fast inference on a CPU: the network as an ONNX graph, with batch normalisation folded away."""

import numpy as np

from playlab.fast.batch_rules import Evaluator
from playlab.games.kernels import Planes
from playlab.nets.graphs import Graph, Weights, runner
from playlab.nets.network import NORM_EPSILON, Network
from playlab.runs.files import Arrays


def folded(weights: Arrays, name: str) -> tuple[Weights, Weights]:
    """The kernel and bias of one convolution that does the work of a convolution and its norm."""
    norm = f"{name}_norm"
    scale = weights[f"{norm}.gamma"] / np.sqrt(weights[f"{norm}.moving_variance"] + NORM_EPSILON)
    bias = weights[f"{norm}.beta"] - weights[f"{norm}.moving_mean"] * scale
    return weights[f"{name}.kernel"] * scale, bias


class FloatGraph(Graph):
    """The same function as `resnet.residual_network`. `tensors` names each layer's output."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.size, self.weights = network.architecture, network.weights
        self.ring = self.size.planes[0] * self.size.circular
        self.tensors = {"planes": "planes"}
        # ONNX Runtime's quick convolution takes channels in fours, so a deep stack gets blank ones.
        self.blank = -self.size.planes[2] % 4 if self.size.planes[2] > 64 else 0

    def build(self) -> bytes:
        size, planes = self.size, self.enter()
        x = self.tower(planes, "")
        logits = self.policy(self.leave(self.layer(x, "policy_head")))
        x = x if size.shared else self.tower(planes, "value_")
        flat = self.apply("Flatten", self.leave(self.layer(x, "value_head")))
        hidden = self.apply("Relu", self.connect(flat, "value_hidden"))
        value = self.apply("Tanh", self.connect(hidden, "value"))
        return self.serialised(size.planes, [logits, value])

    def tower(self, planes: str, prefix: str) -> str:
        x = self.layer(planes, f"{prefix}stem")
        for block in range(self.size.blocks):
            name, shortcuts = f"{prefix}block{block}", self.size.shortcuts
            change = self.layer(self.layer(x, f"{name}a"), f"{name}b", relu=not shortcuts)
            x = self.join(change, x, name) if shortcuts else change
        return x

    def policy(self, x: str) -> str:
        parts = []
        if self.size.ways:
            kernel, bias = (self.weights[f"policy_cells.{part}"] for part in ("kernel", "bias"))
            cells = self.apply("MatMul", x, self.constant(kernel))
            parts.append(self.apply("Flatten", self.apply("Add", cells, self.constant(bias))))
        if self.size.other_actions:
            parts.append(self.connect(self.apply("Flatten", x), "policy"))
        return parts[0] if len(parts) == 1 else self.apply("Concat", *parts, axis=1)

    def connect(self, x: str, name: str) -> str:
        return self.dense(x, self.weights[f"{name}.kernel"], self.weights[f"{name}.bias"])

    # The convolutions' side of the network. `quantised.ByteGraph` replaces these four.

    def enter(self) -> str:
        x = "planes"
        if self.blank:
            x = self.apply("Pad", x, self.constant([0] * 7 + [self.blank]))
        return self.apply("Transpose", x, perm=[0, 3, 1, 2])

    def layer(self, x: str, name: str, relu: bool = True) -> str:
        kernel, bias = folded(self.weights, name)
        if name.endswith("stem"):
            kernel = np.pad(kernel, [(0, 0), (0, 0), (0, self.blank), (0, 0)])
        x = self.convolve(x, kernel, bias, self.ring)
        self.tensors[name] = self.apply("Relu", x) if relu else x
        return self.tensors[name]

    def join(self, change: str, x: str, name: str) -> str:
        self.tensors[name] = self.apply("Relu", self.apply("Add", change, x))
        return self.tensors[name]

    def leave(self, x: str) -> str:
        return self.apply("Transpose", x, perm=[0, 2, 3, 1])


def cpu_evaluator(network: Network) -> Evaluator:
    """Evaluate on the calling thread. Several threads may share one evaluator."""
    return graph_evaluator(FloatGraph(network).build())


def graph_evaluator(graph: bytes) -> Evaluator:
    run = runner(graph)

    def evaluate(planes: Planes) -> tuple[Weights, Weights]:
        logits, values = run(planes)
        return logits, values[:, 0]

    return evaluate
