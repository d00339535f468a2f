"""A network that acts. Loading one and playing with it need no TensorFlow."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from playlab.errors import InputError
from playlab.nets.dense import softmax
from playlab.rl.deep.design import Design, Weights
from playlab.rl.deep.environments import Array
from playlab.rl.deep.forward import forward
from playlab.runs.files import Arrays, Header, read_arrays, write_arrays


@dataclass(frozen=True, eq=False)
class Agent:
    """`agent(observation)` is its best action. The other methods take a batch of observations."""

    env: str
    design: Design = field(repr=False)
    vector: Array = field(repr=False)  # All the weights, end to end.
    centre: Array = field(repr=False)  # The network sees (observation - centre) * scale.
    scale: Array = field(repr=False)
    noise: Array | None = field(default=None, repr=False)  # For noisy layers, while exploring.

    def __call__(self, observation: Any, rng: np.random.Generator | None = None) -> int:
        return int(self.preferences(self._checked([observation]))[0].argmax())

    def q_values(self, observations: Any) -> Array:
        """What DQN expects from each action: (observations, actions)."""
        self._require(not self.design.policy, "action values: use policy() and values()")
        return self.preferences(self._checked(observations))

    def distributions(self, observations: Any) -> tuple[Array, Array]:
        """The atoms, and their chances: (observations, actions, atoms)."""
        self._require(self.design.support is not None, "distributions of returns")
        return np.array(self.design.atoms), softmax(self.outputs(self._checked(observations)))

    def policy(self, observations: Any) -> Array:
        """The chance that an actor-critic gives to each action: (observations, actions)."""
        self._require(self.design.policy, "policy of its own: use q_values()")
        return softmax(self.preferences(self._checked(observations)))

    def values(self, observations: Any) -> Array:
        """What it expects from each state."""
        if self.design.policy:
            return self.outputs(self._checked(observations))[1]
        return self.q_values(observations).max(axis=1)

    def save(self, path: str | PathLike[str]) -> None:
        write_agent(Path(path).expanduser(), self, {}, {})

    def outputs(self, observations: Array) -> Any:
        return forward(self.design, self._weights, (observations - self.centre) * self.scale)

    def preferences(self, observations: Array) -> Array:
        """Action values or logits: either way, the highest is best."""
        outputs = self.outputs(observations)
        if self.design.policy:
            return outputs[0]
        return softmax(outputs) @ self.design.atoms if self.design.support else outputs

    @cached_property
    def _weights(self) -> Weights:
        return self.design.weights(self.vector, self.noise)

    def _checked(self, observations: Any) -> Array:
        try:
            batch = np.asarray(observations, np.float32)
        except (TypeError, ValueError):
            raise InputError("observations must be arrays of numbers, all of one shape") from None
        if batch.shape[1:] != self.design.shape or not len(batch):
            raise InputError(
                f"this agent takes a batch of observations of shape {self.design.shape}, as "
                f"prepare(env) gives them, but got an array of shape {batch.shape}"
            )
        return batch

    def _require(self, has: bool, what: str) -> None:
        if not has:
            raise InputError(f"this agent has no {what}")


def load_agent(path: str | PathLike[str]) -> Agent:
    """Open a file that `Agent.save` wrote, or a network or checkpoint of a run."""
    return read_agent(Path(path).expanduser())[0]


def write_agent(path: Path, agent: Agent, header: Mapping[str, Any], more: Arrays) -> None:
    arrays = agent.design.named(agent.vector) | {"centre": agent.centre, "scale": agent.scale}
    about = {"env": agent.env, "design": asdict(agent.design), **header}
    write_arrays(path, "agent", about, arrays | more)


def read_agent(path: Path) -> tuple[Agent, Header, Arrays]:
    """The agent, and whatever else its file holds."""
    header, arrays = read_arrays(path, "agent")
    try:
        design = Design(**{name: _frozen(value) for name, value in header["design"].items()})
        for name, shape in design.shapes.items():
            if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
                raise ValueError(f"{name} is not {shape} finite numbers")
        vector = np.concatenate([arrays.pop(name).ravel() for name in design.shapes], dtype="f")
        agent = Agent(header["env"], design, vector, arrays.pop("centre"), arrays.pop("scale"))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error})") from error
    return agent, header, arrays


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
