"""One recipe for every game. Its sizes follow from what a few random games show."""

from dataclasses import replace
from itertools import chain
from math import log2, sqrt
from typing import Any, NamedTuple

import numpy as np

from playlab.fast.batch_search.rules import BatchRules, require_learnable
from playlab.games.interface import Game
from playlab.nets.network import Network
from playlab.selfplay.settings import Settings
from playlab.selfplay.starts import LONGEST_GAME, random_line

RANDOM_GAMES, POSITIONS = 16, 512
HISTORY = 2  # The position and the one before it, which shows the last move.


class Measures(NamedTuple):
    """What the rules say about the size of a game."""

    cells: int
    branching: float  # The mean number of legal moves, in random games.
    length: float  # The mean length of those games, in plies.
    local: bool  # Is each action numbered by a cell that it has to do with?


def measure(rules: BatchRules) -> Measures:
    rng = np.random.default_rng(0)
    lines = [random_line(rules.game, LONGEST_GAME, rng)[1] for _ in range(RANDOM_GAMES)]
    states = list(chain(*lines))
    some = states[:: 1 + len(states) // POSITIONS]
    seen = rules.after(rules.pack(some), np.full(len(some), -1))
    planes = seen.planes.reshape(len(some), -1, seen.planes.shape[-1]) != 0
    cells, local = planes.shape[1], False
    if ways := rules.num_actions // cells:
        # A stone goes on an empty cell, and a move starts on one's own piece. So if action
        # `ways * cell + way` belongs to that cell, some common plane is never set there.
        rows, edges = np.nonzero(np.arange(rules.width) < seen.counts[:, None])
        owners = seen.outputs[rows, edges] // ways
        never = ~planes[rows[owners < cells], owners[owners < cells]].any(axis=0)
        marks = (planes & ~planes.all(axis=1, keepdims=True)).sum(axis=(0, 1))
        local = bool(marks[never].sum() > 0.1 * marks.sum())
    return Measures(cells, float(seen.counts.mean()), len(states) / RANDOM_GAMES, local)


def recipe(game: Game[Any], **changes: Any) -> Settings:
    """The settings that `train` uses for this game unless it is given others, with any changes."""
    require_learnable(game)
    rules = BatchRules(game, HISTORY)
    cells, branching, length, local = measure(rules)
    bits = length * log2(branching)  # What it takes to write one game down.
    settings = Settings(
        blocks=min(max(round(sqrt(cells) / 2), 1), 10),  # Enough to see across the board.
        filters=32 if bits < 40 else 48 if bits < 3_000 else 64,
        batch_norm=False,
        pooling=True,
        history=HISTORY if rules.drawn_shape != rules.planes_shape else 0,
        local_policy=local,
        policy_filters=32 if local else 8,
        value_filters=32,
        games=min(max(round(8_000 / length), 128), 384),
        sims=32,
        gumbel=True,
        magnify=8.0,
        fpu=True,
        proofs=True,
        int8=True,
        max_plies=max(256, 2 * cells),
        search_value_weight=0.1,
        td_lambda=0.9,
        foresight=(4, 500),
        reuse=2.0,
        batch_size=256,
        learning_rate=0.005,
        warmup=20,
        muon=True,
        averaging=0.03,
        bfloat16=True,
    )
    return replace(settings, **changes)


def default_settings(game: Game[Any], own_parts: bool, start: Network | None) -> Settings:
    """The recipe is tuned to its own network and search. Anything else gets plain AlphaZero."""
    is_foreign = start and not (start.search.fpu or start.search.proofs)
    return Settings() if own_parts or is_foreign else recipe(game)
