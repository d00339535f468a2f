"""PUCT on many positions at once, so that a network can evaluate their leaves in one batch."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playlab.errors import InputError, require_count, require_number
from playlab.fast.batch_search.tree import (
    PLAIN,
    SETTLED,
    Floats,
    Leaves,
    Refinements,
    empty_forest,
    grow,
    proven_results,
    root_edges,
    select,
)
from playlab.games.kernels.adapter import Ints
from playlab.search.sharper import POLICY_TEMPERATURE

Expand = Callable[[NDArray[Any], Ints], Leaves]
"""`expand(states, actions)` plays one action in each state (none for -1) and judges the result."""

CanWin = Callable[[NDArray[Any]], NDArray[np.bool_]]
"""In which of these states can the mover win at once?"""

PUCT_C = 1.5

MAX_EDGES = 30_000_000
"""The most that one batch may hold, as positions × simulations × moves: about half a gigabyte."""


class Searched(NamedTuple):
    """The verdict on each of B roots. Rows are padded with zeros beyond their `counts`."""

    counts: Ints  # [B]
    actions: Ints  # [B, W]
    policy: Floats  # [B, W] the search's improvement on the priors
    values: Floats  # [B] for the player to move
    best: Ints  # [B] the action to play


class BatchSearch:
    """Trees under way: the roots are expanded at once, and `simulate` adds a leaf to each.

    Given `can_win`, a root's move that allows a win in one is proven lost at its first visit.
    """

    def __init__(
        self,
        expand: Expand,
        states: NDArray[Any],
        sims: int,
        c: float,
        using: Refinements = PLAIN,
        can_win: CanWin | None = None,
    ) -> None:
        require_count("sims", sims)
        require_number("the exploration constant", c)
        self.expand, self.c, self.using, self.can_win = expand, float(c), using, can_win
        self.roots = expand(states, np.full(len(states), -1))
        if not self.roots.counts.all():
            raise InputError("the game is over in this position, so there is no move to choose")
        trees, width = self.roots.actions.shape
        require_count("sims", sims, 0, MAX_EDGES // (trees * width) - 1)
        self.legal = np.arange(width) < self.roots.counts[:, None]
        self.forest = empty_forest(trees, sims + 1, width)
        self.states = np.empty((trees, sims + 1, *states.shape[1:]), states.dtype)
        self._add(np.array([np.arange(trees), np.full(trees, -1), np.full(trees, -1)]), self.roots)

    def simulate(self, first_edges: Ints) -> None:
        """Select in every tree, expand all the leaves in one call, and back up."""
        wanted = select(self.forest, first_edges, self.c, self.using)
        trees, nodes, _, actions = wanted
        if not len(trees):
            return
        leaves = self.expand(self.states[trees, nodes], actions)
        if self.can_win and len(replies := np.flatnonzero(nodes == 0)):
            won = replies[self.can_win(leaves.states[replies])]
            leaves.counts[won], leaves.values[won] = 0, 1 - 2 * leaves.players[won]
        self._add(wanted, leaves)

    def priors(self) -> Floats:
        """The roots' priors [B, W]."""
        return np.where(self.legal, self.forest.prior[:, : self.legal.shape[1]], 0.0)

    def verdict(self, policy: Floats, values: Floats, best_edges: Ints) -> Searched:
        actions = self.roots.actions * self.legal
        best = actions[np.arange(len(actions)), best_edges]
        return Searched(self.roots.counts, actions, policy, values, best)

    def puct_verdict(self, sims: int) -> Searched:
        """After `sims` simulations: the share of visits, and the best move with its value."""
        forest, priors = self.forest, self.priors()
        visits, means = root_edges(forest)
        ranks = np.where(
            self.legal, _lower_bounds(visits, means) if self.using.lcb else visits, -np.inf
        )
        if self.using.proofs:
            ranks += 2 * SETTLED * proven_results(forest, visits, means)
        best = np.argmax(np.where(ranks == ranks.max(axis=1, keepdims=True), priors, -1), axis=1)
        if not sims:
            return self.verdict(priors, forest.sign[:, 0] * forest.value[:, 0], best)
        # The best move's mean, since the root's own is dragged down by every bad move explored.
        return self.verdict(visits / sims, means[np.arange(len(best)), best], best)

    def _add(self, wanted: Ints, leaves: Leaves) -> None:
        if not np.isfinite(leaves.logits.sum() + leaves.values.sum()):
            raise InputError("the network's output holds NaN or infinity: has training diverged?")
        self.states[wanted[0], self.forest.size[wanted[0]]] = leaves.states
        if self.using.soft:
            leaves = leaves._replace(logits=leaves.logits / POLICY_TEMPERATURE)
        grow(self.forest, wanted, *leaves[1:], self.using.proofs)


def _lower_bounds(visits: Floats, means: Floats) -> Floats:
    """An untried move's is below any other's, but finite, so that it still beats a proven loss."""
    return np.where(visits > 0, means - 1 / np.sqrt(np.maximum(visits, 1)), -3.0)


def batched_puct(
    expand: Expand,
    states: NDArray[Any],
    sims: int,
    *,
    c: float = PUCT_C,
    noise: Callable[[Floats], Floats] | None = None,
    using: Refinements = PLAIN,
    can_win: CanWin | None = None,
) -> Searched:
    """The twin of `search.puct`. Its policy is the share of visits, or the priors if sims is 0."""
    search = BatchSearch(expand, states, sims, c, using, can_win)
    if noise is not None:
        for priors, count in zip(search.forest.prior, search.roots.counts, strict=True):
            priors[:count] = noise(priors[:count])
    free_choice = np.full(len(states), -1)
    for _ in range(sims):
        search.simulate(free_choice)
    return search.puct_verdict(sims)
