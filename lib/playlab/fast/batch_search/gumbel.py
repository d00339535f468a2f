"""Gumbel root search (Danihelka and others, 2022): a sound policy target from few simulations.

The root samples a few moves without replacement and halves them, round by round, by their values.
Below the root the search is PUCT, where the paper has a rule of its own.
"""

from functools import cache
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playlab.fast.batch_search.puct import PUCT_C, BatchSearch, Expand, Searched
from playlab.fast.batch_search.tree import PLAIN, Floats, Refinements, root_edges, some_root_edges
from playlab.games.jit import kernel
from playlab.games.kernels.adapter import Ints
from playlab.search.policy import softmax

CONSIDERED = 16  # The most moves that a root samples.
VISIT_OFFSET, VALUE_SCALE = 50, 0.15  # How far a value in [-1, 1] moves a logit.


@cache
def halving_schedule(moves: int, sims: int) -> list[int]:
    """For each simulation, how many visits the move to try must have had so far.

    Moves that are dropped fall behind in visits, so this one list says who is still in the race.
    """
    rounds = max(1, ceil(log2(moves)))
    schedule: list[int] = []
    visits = 0
    while len(schedule) < sims:
        for _ in range(max(1, sims // (rounds * moves))):
            schedule += [visits] * moves
            visits += 1
        moves = min(moves, max(2, moves // 2))
    return schedule[:sims]


@kernel
def complete(visits: Floats, means: Floats, priors: Floats, own_values: Floats) -> None:
    """Give untried moves a mean: a blend of the root's own value and those of the tried ones."""
    for tree in range(len(means)):
        total = tried = weighted = 0.0
        for i in range(means.shape[1]):
            if visits[tree, i] > 0:
                total += visits[tree, i]
                tried += priors[tree, i]
                weighted += priors[tree, i] * means[tree, i]
        blend = (own_values[tree] + total * (weighted / max(tried, 1e-300))) / (1 + total)
        for i in range(means.shape[1]):
            if visits[tree, i] == 0:
                means[tree, i] = blend


@kernel
def value_bonus(visits: Floats, means: Floats, stretch: bool, magnify: float) -> Floats:
    """What each move's value adds to its logit. It counts for more as the search grows.

    In a game that is nearly always drawn, a young network's preferences are too faint to act on.
    `stretch` spreads a root's values to span 2/3, however little they differ. `magnify` only ever
    widens them, by that factor at most: values far apart are believed, and level ones stay level.
    The span takes in the untried moves' value, which the padding holds too.
    """
    bonus = np.empty(means.shape)
    for tree in range(len(means)):
        low, high, most = np.inf, -np.inf, 0.0
        for i in range(means.shape[1]):
            low, high = min(low, means[tree, i]), max(high, means[tree, i])
            most = max(most, visits[tree, i])
        unit = 1.5 * (high - low)
        zero, unit = (low, max(unit, 1e-8)) if stretch else (0.0, min(max(unit, 1 / magnify), 1.0))
        for i in range(means.shape[1]):
            bonus[tree, i] = (VISIT_OFFSET + most) * VALUE_SCALE * ((means[tree, i] - zero) / unit)
    return bonus


@kernel
def leaders(racers: Ints, head_starts: Floats, bonus: Floats, visits: Floats, due: Floats) -> Ints:
    """For each root, the best of the racing edges that have had the visits that are due."""
    found = np.empty(len(racers), np.int64)
    for tree in range(len(racers)):
        best, best_score = 0, -np.inf
        for i in range(racers.shape[1]):
            score = head_starts[tree, i] + bonus[tree, i]
            if visits[tree, i] == due[tree] and score > best_score:
                best, best_score = i, score
        found[tree] = racers[tree, best]
    return found


def batched_gumbel(
    expand: Expand,
    states: NDArray[Any],
    sims: int,
    rng: np.random.Generator,
    *,
    c: float = PUCT_C,
    stretch: bool = False,
    magnify: float = 1.0,
    using: Refinements = PLAIN,
) -> Searched:
    """Search by sequential halving. The Gumbel noise explores, so `best` needs no temperature."""
    search = BatchSearch(expand, states, sims, c, using)
    roots, forest = search.roots, search.forest
    logits = np.where(search.legal, roots.logits, -np.inf)
    sampled = logits + rng.gumbel(size=logits.shape)

    priors, own_values = search.priors(), forest.sign[:, 0] * roots.values

    # Only the sampled moves are ever tried. One more stands for all the others.
    racers = np.argsort(-sampled, axis=1)[:, : CONSIDERED + 1].copy()
    head_starts, their_priors = (np.take_along_axis(x, racers, axis=1) for x in (sampled, priors))

    def leader(due: Floats | None) -> Ints:
        """By default, among the edges with the most visits."""
        visits, means = some_root_edges(forest, racers)
        complete(visits, means, their_priors, own_values)
        bonus = value_bonus(visits, means, stretch, float(magnify))
        return leaders(racers, head_starts, bonus, visits, visits.max(1) if due is None else due)

    counts, rows = np.unique(np.minimum(roots.counts, CONSIDERED), return_inverse=True)
    schedules = np.array([halving_schedule(count, sims) for count in counts.tolist()], float)
    for due in schedules[rows].T.copy():
        search.simulate(leader(due))

    visits, means = root_edges(forest)
    complete(visits, means, priors, own_values)
    policy = softmax(logits + value_bonus(visits, means, stretch, float(magnify)))
    return search.verdict(policy, (policy * means).sum(axis=1), leader(None))
