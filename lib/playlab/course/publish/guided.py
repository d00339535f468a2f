"""`search.puct`, step by step, for a network that cannot be called but only waited for.

onnxruntime-web answers with a promise, and a function in Python cannot wait for one. So the
search is a generator, which yields each question and is sent the answer.
"""

from collections.abc import Generator, Sequence
from typing import Any, TypeVar

import numpy as np

from playlab.arena.thinking import Limits, Thought
from playlab.fast.batch_search.puct import PUCT_C
from playlab.games.notation import action_name
from playlab.games.validation.results import unit_result
from playlab.games.validation.snapshots import is_hashable
from playlab.search.guided import PuctNode, back_up, expand, puct_move, select
from playlab.search.policy import softmax

T = TypeVar("T")
Asking = Generator[tuple[str, list[int], bytes], Sequence[Any], T]
"""It yields a graph's name, an input's shape and its floats, and is sent the flat outputs."""

Guess = tuple[Any, float]
"""A logit for each legal action, and the value to the player who moves."""

MOST_KNOWN = 50_000


def run(graph: str, planes: Any) -> Asking[list[Any]]:
    """A graph's outputs for one position."""
    batch = np.asarray(planes, np.float32)[None]
    outputs = yield graph, list(batch.shape), batch.tobytes()
    return [np.array(output, np.float64) for output in outputs]


def zero(game: Any, state: Any) -> Asking[Guess]:
    """A model's first output is its logits, and the second its value."""
    logits, value, *_ = yield from run("network", game.planes(state))
    place = getattr(game, "policy_index", lambda state, action: action)
    return logits[[place(state, action) for action in game.actions(state)]], float(value[0])


def alphago(game: Any, state: Any) -> Asking[Guess]:
    """AlphaGo's policy and value networks. One rollout would take as long as twenty simulations."""
    from playlab.rl.alphago.features import allowed, encode, planes

    codes = encode(game, [state])
    [logits] = yield from run("policy", planes(codes)[0])
    [value] = yield from run("value", planes(codes)[0])
    return np.where(allowed(codes)[0], logits, -np.inf)[game.actions(state)], float(value[0])


class GuidedSearch:
    """It remembers what the network has said, so each search soon passes where the last one got."""

    def __init__(self, game: Any, kind: str, rng: np.random.Generator) -> None:
        self.game, self.rng, self.ask = game, rng, {"zero": zero, "alphago": alphago}[kind]
        self.result = unit_result(game)
        self.known: dict[Any, Guess] = {}

    def think(
        self, state: Any, limits: Limits, noise: Sequence[float]
    ) -> Asking[tuple[Thought, dict[str, Any]]]:
        """The move; and what the network said at first sight. `noise` is as in `zero_player`."""
        root = PuctNode(state=state)
        value = yield from self._simulate(root, noise)
        value = -value if self.game.player(state) == 1 else value
        glance = {"priors": {child.action: child.prior for child in root.children}, "value": value}
        if len(root.children) > 1 and self._is_a_fatal_pass(state, root.children[-1].action):
            root.children.pop()
        sims = (limits.nodes or 0) if len(root.children) > 1 else 0
        while root.visits <= sims and not limits.expired():
            yield from self._simulate(root, noise)
        action = puct_move(root)
        best = next(child for child in root.children if child.action == action)
        mean = best.total / best.visits if best.visits else value
        return Thought(action, mean, nodes=root.visits - 1), glance

    def _is_a_fatal_pass(self, state: Any, action: int) -> bool:
        """Would the opponent win by passing too? A network that is far ahead in Go may not see it.

        The library's player tries every reply to every move, which would take too long here.
        """
        game, end = self.game, state
        for _ in range(2):
            if action not in game.actions(end) or action_name(game, end, action) != "pass":
                return False
            end = game.play(end, action)
        return len(game.actions(end)) == 0 and game.result(end, game.player(state)) < 0

    def _simulate(self, root: PuctNode, noise: Sequence[float]) -> Asking[float]:
        leaf = select(self.game, root, PUCT_C)
        if len(self.game.actions(leaf.state)) == 0:
            value = self.result(leaf.state, 0)
        else:
            logits, guess = yield from self._guess(leaf.state)
            if any(noise):
                logits = self.rng.normal(logits, noise[0])
                guess = min(1.0, max(-1.0, self.rng.normal(guess, noise[1])))
            value = expand(self.game, leaf, lambda *_: (softmax(logits).tolist(), guess))
            # A move that the policy bars is not tried, however badly the others do.
            leaf.children = [k for k, x in zip(leaf.children, logits, strict=True) if x > -np.inf]
        back_up(leaf, value)
        return value

    def _guess(self, state: Any) -> Asking[Guess]:
        if not is_hashable(state):
            return (yield from self.ask(self.game, state))
        if state not in self.known:
            if len(self.known) >= MOST_KNOWN:
                self.known.clear()
            self.known[state] = yield from self.ask(self.game, state)
        return self.known[state]
