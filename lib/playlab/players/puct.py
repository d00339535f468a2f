"""Thinking by PUCT under a clock, for the players that have a network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playlab.arena.thinking import Limits, Thought
from playlab.fast.batch_search.puct import BatchSearch, CanWin, Expand
from playlab.fast.batch_search.tree import PLAIN, Leaves, Refinements, root_edges
from playlab.games.kernels.adapter import Ints

MAX_SIMS = 1_000_000
REPORT_EVERY = 16


def guided_thought(
    expand: Expand,
    root: NDArray[Any],
    sims: int,
    c: float,
    limits: Limits,
    *,
    thrifty: bool = False,
    using: Refinements = PLAIN,
    can_win: CanWin | None = None,
) -> Thought:
    """Search one packed state. A `thrifty` search ends once no move can overtake the leader."""
    expand = _among(limits.among, expand) if limits.among else expand
    search = BatchSearch(expand, root, sims, c, using, can_win)
    done, free_choice = 0, np.array([-1])

    def thought() -> Thought:
        found = search.puct_verdict(done)
        return Thought(int(found.best[0]), float(found.values[0]), nodes=done)

    while done < sims and not limits.expired():
        if thrifty and done % 4 == 0 and _is_settled(search, sims - done):
            break
        search.simulate(free_choice)
        done += 1
        if limits.report and done % REPORT_EVERY == 0:
            limits.report(thought())
    return thought()


def _is_settled(search: BatchSearch, sims_left: int) -> bool:
    second, first = np.sort(root_edges(search.forest)[0][0])[-2:]
    return first > 0 and (search.roots.counts[0] == 1 or first - second > sims_left)


def _among(moves: Sequence[int], expand: Expand) -> Expand:
    """The same `expand`, but with only these moves at the root. Any that it omits get a say."""

    def narrowed(states: NDArray[Any], actions: Ints) -> Leaves:
        leaves = expand(states, actions)
        if actions[0] == -1:
            listed = slice(leaves.counts[0])
            logits = dict(zip(leaves.actions[0, listed], leaves.logits[0, listed], strict=True))
            kept = [a for a in logits if a in moves] + sorted(set(moves) - set(logits))
            leaves.actions[0, : len(kept)] = kept
            leaves.logits[0, : len(kept)] = [logits.get(a, min(logits.values())) for a in kept]
            leaves.counts[0] = len(kept)
        return leaves

    return narrowed
