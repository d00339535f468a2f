"""Many PUCT trees held in arrays, with compiled selection and backup. It knows no rules.

Shapes: B trees, N nodes a tree, at most W edges a node. Node 0 is the root.
Values are for player 0.
"""

from math import exp, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playlab.games.jit import inlined, kernel
from playlab.games.kernels.adapter import Ints
from playlab.search.sharper import FPU_REDUCTION

Floats = NDArray[np.float64]
UNTRIED = -1
SETTLED = 1e6  # Added to the score of a proven win, and taken from that of a proven loss.


class Refinements(NamedTuple):
    """Departures from AlphaZero's search. `search/sharper.py` is the readable version."""

    fpu: bool = False  # An untried move is worth a little less than its parent, rather than 0.
    proofs: bool = False  # Wins and losses that the rules prove are backed up as in minimax.
    soft: bool = False  # The priors are flattened by a policy temperature.
    lcb: bool = False  # The move played has the best lower confidence bound, not the most visits.


PLAIN = Refinements()


class Leaves(NamedTuple):
    """What a batched `expand` says about each of B positions."""

    states: NDArray[Any]  # [B, ...], in any form that `expand` takes back
    players: Ints  # [B]
    counts: Ints  # [B] legal actions; 0 in a finished game
    actions: Ints  # [B, W], the legal ones first
    logits: Floats  # [B, W], in the order of `actions`
    values: Floats  # [B]; a finished game's is its result


class Forest(NamedTuple):
    size: Ints  # [B] nodes in use
    parent: NDArray[np.int32]  # [B, N]
    edges: NDArray[np.int32]  # [B, N] edges in use; 0 where the game is over, or its result proven
    visits: NDArray[np.int32]  # [B, N]
    sign: Floats  # [B, N] 1 where player 0 moves, and -1 where player 1 does
    value: Floats  # [B, N] the node's own evaluation
    total: Floats  # [B, N] the sum of the values backed up through it
    # A node's edges follow those of the node before, so most of this memory is never touched.
    first: Ints  # [B, N + 1] where each node's edges begin
    action: NDArray[np.int32]  # [B, N * W]
    child: NDArray[np.int32]  # [B, N * W]
    prior: Floats  # [B, N * W]


def empty_forest(trees: int, nodes: int, width: int) -> Forest:
    per_node, per_edge = (trees, nodes), (trees, nodes * width)
    return Forest(
        size=np.zeros(trees, np.int64),
        parent=np.empty(per_node, np.int32),
        edges=np.empty(per_node, np.int32),
        visits=np.zeros(per_node, np.int32),
        sign=np.empty(per_node),
        value=np.empty(per_node),
        total=np.zeros(per_node),
        first=np.zeros((trees, nodes + 1), np.int64),
        action=np.empty(per_edge, np.int32),
        child=np.empty(per_edge, np.int32),
        prior=np.empty(per_edge),
    )


@inlined
def edges_of(forest: Forest, tree: int, node: int) -> range:
    first = forest.first[tree, node]
    return range(first, first + forest.edges[tree, node])


@kernel
def first_play_urgency(forest: Forest, tree: int, node: int) -> float:
    explored = 0.0
    for edge in edges_of(forest, tree, node):
        if forest.child[tree, edge] != UNTRIED:
            explored += forest.prior[tree, edge]
    mean = forest.sign[tree, node] * forest.total[tree, node] / forest.visits[tree, node]
    return mean - FPU_REDUCTION * sqrt(explored)


@kernel
def best_edge(forest: Forest, tree: int, node: int, c: float, using: Refinements) -> int:
    """The edge with the highest PUCT score; the first, if several tie."""
    best, best_score = forest.first[tree, node], -np.inf
    urgency = first_play_urgency(forest, tree, node) if using.fpu else 0.0
    root_visits = sqrt(forest.visits[tree, node])
    for edge in edges_of(forest, tree, node):
        child, visits, mean = forest.child[tree, edge], 0, urgency
        if child != UNTRIED:
            visits = forest.visits[tree, child]
            mean = forest.sign[tree, node] * forest.total[tree, child] / visits
            if using.proofs and forest.edges[tree, child] == 0 and abs(mean) >= 1:
                mean *= SETTLED
        score = mean + c * forest.prior[tree, edge] * root_visits / (1 + visits)
        if score > best_score:
            best, best_score = edge, score
    return best


@kernel
def back_up(forest: Forest, tree: int, node: int) -> None:
    value = forest.value[tree, node]
    while node >= 0:
        forest.visits[tree, node] += 1
        forest.total[tree, node] += value
        node = forest.parent[tree, node]


@kernel
def prove(forest: Forest, tree: int, node: int) -> None:
    """From a finished game up, make a leaf of each node with a winning move or no open one."""
    while forest.parent[tree, node] > 0:  # The root stays open, since it must choose a move.
        node = int(np.int64(forest.parent[tree, node]))
        sign, best, is_open = forest.sign[tree, node], -np.inf, False
        for edge in edges_of(forest, tree, node):
            child = forest.child[tree, edge]
            if child == UNTRIED or forest.edges[tree, child] > 0:
                is_open = True
            else:
                best = max(best, sign * forest.value[tree, child])
        if is_open and best < 1:
            return
        forest.edges[tree, node], forest.value[tree, node] = 0, sign * best
        forest.total[tree, node] = sign * best * forest.visits[tree, node]


@kernel
def select(forest: Forest, first_edges: Ints, c: float, using: Refinements) -> Ints:
    """Descend every tree. Returns rows of trees, nodes, edges and actions that need expanding.

    A first edge of -1 leaves the root's choice to PUCT too. A descent that ends in a finished
    game needs no expanding, and is backed up here.
    """
    wanted, found = np.empty((4, len(forest.size)), np.int64), 0
    for tree in range(len(forest.size)):
        node, edge = 0, first_edges[tree]
        while forest.edges[tree, node] > 0:
            if edge < 0:
                edge = best_edge(forest, tree, node, c, using)
            if forest.child[tree, edge] == UNTRIED:
                wanted[0, found], wanted[1, found], wanted[2, found] = tree, node, edge
                wanted[3, found] = forest.action[tree, edge]
                found += 1
                break
            node, edge = forest.child[tree, edge], -1
        else:
            back_up(forest, tree, node)
    return wanted[:, :found].copy()


@kernel
def grow(
    forest: Forest,
    wanted: Ints,
    players: Ints,
    counts: Ints,
    actions: Ints,
    logits: Floats,
    values: Floats,
    proofs: bool,
) -> None:
    """Hang a new leaf on each wanted edge, and back up its value. Node -1 asks for a root."""
    for i in range(wanted.shape[1]):
        tree, parent, count = wanted[0, i], wanted[1, i], counts[i]
        node = forest.size[tree]
        forest.size[tree] += 1
        if parent >= 0:
            forest.child[tree, wanted[2, i]] = node
        forest.parent[tree, node], forest.edges[tree, node] = parent, count
        forest.sign[tree, node], forest.value[tree, node] = 1 - 2 * players[i], values[i]
        first, largest, scale = forest.first[tree, node], -np.inf, 0.0
        forest.first[tree, node + 1] = first + count
        for move in range(count):
            largest = max(largest, logits[i, move])
        for move in range(count):  # Shifted, so that exp cannot overflow.
            forest.prior[tree, first + move] = exp(logits[i, move] - largest)
            scale += forest.prior[tree, first + move]
        for edge in edges_of(forest, tree, node):
            forest.action[tree, edge] = actions[i, edge - first]
            forest.child[tree, edge] = UNTRIED
            forest.prior[tree, edge] /= scale
        back_up(forest, tree, node)
        if proofs and count == 0:
            prove(forest, tree, node)


@kernel
def some_root_edges(forest: Forest, edges: Ints) -> tuple[Floats, Floats]:
    """The visits of these edges of each root, and their mean values for the player choosing."""
    visits, means = np.zeros(edges.shape), np.zeros(edges.shape)
    for tree in range(len(edges)):
        for i, edge in enumerate(edges[tree]):
            child = forest.child[tree, edge] if edge < forest.edges[tree, 0] else UNTRIED
            if child != UNTRIED:
                visits[tree, i] = forest.visits[tree, child]
                mean = forest.total[tree, child] / forest.visits[tree, child]
                means[tree, i] = forest.sign[tree, 0] * mean
    return visits, means


def root_edges(forest: Forest) -> tuple[Floats, Floats]:
    """The same for all the edges, [B, W]."""
    trees, width = len(forest.size), forest.child.shape[1] // forest.edges.shape[1]
    return some_root_edges(forest, np.tile(np.arange(width), (trees, 1)))


def proven_results(forest: Forest, visits: Floats, means: Floats) -> Floats:
    """From `root_edges`: 1 for each move that is proven to win, -1 if to lose, and otherwise 0."""
    children = np.where(visits > 0, forest.child[:, : visits.shape[1]], 0)
    return np.trunc(means) * (np.take_along_axis(forest.edges, children, axis=1) == 0)
