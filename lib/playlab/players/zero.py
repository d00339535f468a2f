"""The AlphaZero player: PUCT guided by a network."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np

from playlab.arena.thinking import Limits, Thinker, Thought, as_player
from playlab.errors import InputError, require_count
from playlab.fast.batch_search.noise import blurred, require_noise
from playlab.fast.batch_search.puct import MAX_EDGES, PUCT_C
from playlab.fast.memory import fitting
from playlab.games.interface import Game, Player
from playlab.nets.network import Network, load_network
from playlab.nets.playing import AnyNetwork, BoundNetwork
from playlab.nets.shipped import shipped_network
from playlab.players.mcts.plain import simulations
from playlab.players.puct import MAX_SIMS, guided_thought

USUAL_SIMS = 600
EDGE_BYTES = 16  # An action, a child and a prior.


def zero_player(
    sims: int | None = None,
    *,
    path: str | PathLike[str] | None = None,
    network: AnyNetwork | None = None,
    model: Any = None,
    policy_noise: float = 0,
    value_noise: float = 0,
) -> Player:
    """A player that searches with a network; with `sims=0` it trusts the policy.

    `sims` is 600 unless given. The two noises weaken it: they are the deviations of Gaussian noise
    that is added to the logits and the value of each position that it looks at.
    The network is the one given, or the one at `path` (a run or a file), or else the shipped one.
    `network` may also be a Keras model, or a function from a batch of planes to (logits, values).
    A stored network that could not be exported needs its `model` again.
    """
    if sims is not None:
        require_count("sims", sims, 0, MAX_SIMS)
    if path is not None and network is not None:
        raise InputError("give a path or a network, not both")
    if model is not None and path is None:
        raise InputError("`model` goes with a path: give a Keras model to play as `network`")
    require_noise(policy_noise, value_noise)
    network = network if path is None else load_network(path, model)
    return as_player(_Zero(sims, network, (policy_noise, value_noise)), "zero")


class _Zero(Thinker):
    def __init__(
        self, sims: int | None, network: AnyNetwork | None, noise: tuple[float, float]
    ) -> None:
        self.sims, self.network, self.noise = sims, network, noise
        self.bound: BoundNetwork | None = None

    def new_game(self, game: Game[Any], opening: Sequence[int] = ()) -> None:
        if not isinstance(self.network, Network | None):
            self.bound = None  # A model may have learned since its answers were cached.
        self._bound(game)

    def think(
        self, game: Game[Any], state: Any, rng: np.random.Generator, limits: Limits
    ) -> Thought:
        bound = self._bound(game)
        most = min(MAX_SIMS, MAX_EDGES // bound.rules.width - 1)
        sims = simulations(self.sims, USUAL_SIMS, most, limits)
        root = bound.rules.pack([state])
        sims = fitting(sims, root.nbytes + EDGE_BYTES * bound.rules.width)
        expand = blurred(bound.expand, *self.noise, rng)
        return guided_thought(expand, root, sims, PUCT_C, limits, **bound.options)

    def _bound(self, game: Game[Any]) -> BoundNetwork:
        if self.bound is None or self.bound.game is not game:
            network = shipped_network(game) if self.network is None else self.network
            self.bound = BoundNetwork(game, network)
        return self.bound
