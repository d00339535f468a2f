"""A game's rules applied to a batch of states, by its kernels or by its Python methods."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from playlab.errors import InputError, require_count
from playlab.fast.batch_search.cache import EvaluationCache, pick_legal, read_rows
from playlab.fast.batch_search.puct import Expand
from playlab.fast.batch_search.tree import Floats, Leaves
from playlab.games.interface import require_perfect_information, require_unfinished
from playlab.games.jit import pinned, typed_kernel
from playlab.games.kernels import adapter as k
from playlab.games.kernels.adapter import Ints, Planes
from playlab.games.validation.first_use import require_valid
from playlab.games.validation.results import Result, unit_result
from playlab.search.sharper import FEW_MOVES, winning_moves

Evaluator = Callable[[Planes], tuple[NDArray[np.float32], NDArray[np.float32]]]
"""From planes [B, rows, columns, channels] to logits [B, num_actions] and the movers' values."""


class Positions(NamedTuple):
    """B positions, as a network and a search need them."""

    states: NDArray[Any]  # [B, ...]
    players: Ints  # [B]
    counts: Ints  # [B] legal actions
    actions: Ints  # [B, width], the legal ones first
    outputs: Ints  # [B, width], the network output that stands for each of `actions`
    results: Floats  # [B] for player 0, where the game is over
    planes: Planes  # [B, rows, columns, channels], where it is not


class BatchRules:
    """Plays and describes many states of one trainable game at a time.

    Where a game's kernels draw several past positions, `history` may ask for only the newest few.
    """

    def __init__(self, game: Any, history: int = 0) -> None:
        require_perfect_information(game, "AlphaZero")
        if missing := [name for name in ("num_actions", "planes") if not hasattr(game, name)]:
            raise InputError(
                f"a network cannot play {type(game).__name__} until it has {' and '.join(missing)}"
            )
        self.game = game
        self.kernels = k.kernels_of(game)
        self.num_actions: int = self.game.num_actions
        self.width: int = getattr(game, "max_actions", self.num_actions)  # Room for legal moves.
        require_count("num_actions", self.num_actions, 1)
        require_count("max_actions", self.width, 1)
        self.planes_shape = np.shape(self.game.planes(game.initial()))
        if len(self.planes_shape) != 3:
            raise InputError(f"planes must be [rows, columns, channels], not {self.planes_shape}")
        rows, columns, depth = self.planes_shape
        steps, self.step_planes = getattr(game, "history_planes", (1, depth))
        self.extra_planes = depth - steps * self.step_planes  # Those after the positions'.
        dropped = max(steps - history, 0) if history and self.kernels else 0
        self.drawn_shape = rows, columns, depth - dropped * self.step_planes

    def pack(self, states: Sequence[Any]) -> NDArray[Any]:
        """States as an array: rows of integers for kernels, and objects otherwise."""
        if self.kernels:
            return np.array(states, np.int64)
        return np.fromiter(states, object, len(states))

    def after(self, states: NDArray[Any], actions: Ints) -> Positions:
        """The positions after one legal action in each state; -1 leaves a state as it is."""
        size, per_action = len(states), (len(states), self.width)
        out = Positions(
            states=states.copy(),
            players=np.zeros(size, np.int64),
            counts=np.zeros(size, np.int64),
            actions=np.zeros(per_action, np.int64),
            outputs=np.zeros(per_action, np.int64),
            results=np.zeros(size),
            planes=np.zeros((size, *self.drawn_shape), np.float32),
        )
        if rules := self.kernels:
            _fill_compiled(
                pinned(rules.play, k.PLAY),
                pinned(rules.actions, k.ACTIONS),
                pinned(rules.result, k.VALUE),
                pinned(rules.planes, k.PLANES),
                pinned(rules.policy_index, k.POLICY_INDEX),
                np.ascontiguousarray(actions, np.int64),
                *out,
            )
        else:
            self._fill_plain(actions, out)
        return out

    def keep_wins(self, positions: Positions) -> NDArray[np.bool_]:
        """Wherever some moves win at once, drop the others. Says in which positions that was."""
        states, _, counts, actions, outputs = positions[:5]
        if rules := self.kernels:
            kernels = pinned(rules.play, k.PLAY), pinned(rules.actions, k.ACTIONS)
            return _keep_wins(*kernels, pinned(rules.result, k.VALUE), *positions[:5])
        won = np.zeros(len(states), bool)
        for i, state in enumerate(states):
            if wins := winning_moves(self.game, state, self._result):
                kept = np.flatnonzero(np.isin(actions[i, : counts[i]], wins))
                won[i], counts[i] = True, len(kept)
                actions[i, : len(kept)], outputs[i, : len(kept)] = wins, outputs[i, kept]
        return won

    def can_win(self, states: NDArray[Any]) -> NDArray[np.bool_]:
        return self.keep_wins(self.after(states, np.full(len(states), -1)))

    def expander(self, evaluate: Evaluator, cache: bool = False, proofs: bool = False) -> Expand:
        """Join these rules to a network, as the `expand` that batched searches call.

        With a cache the network is asked about each position once, and one thread may call it.
        With `proofs` a root keeps only the moves that win at once, if it has any; and in a game
        of few moves, a leaf that has one counts as won.
        """
        memory = EvaluationCache(prod(self.drawn_shape), self.width) if cache else None

        def judge(new: Positions) -> Floats:
            size = len(new.counts)
            if memory and size <= len(memory.values):
                logits, values = memory.logits, memory.values
                rows, asked = memory.rows(new.planes, new.outputs, new.counts)
            else:
                logits, values = np.empty((size, self.width), "f4"), np.empty(size, "f4")
                rows, asked = np.arange(size), np.flatnonzero(new.counts)
            if len(asked):
                planes = new.planes if len(asked) == size else new.planes[asked]
                every, values[rows[asked]] = evaluate(planes)
                pick_legal(np.asarray(every, "f4"), asked, new.outputs, new.counts, rows, logits)
            return read_rows(logits, values, rows, new.counts, new.players, new.results)

        def expand(states: NDArray[Any], actions: Ints) -> Leaves:
            new = self.after(states, actions)
            if proofs and actions[0] < 0:
                self.keep_wins(new)
            elif proofs and self.width <= FEW_MOVES:
                won = self.keep_wins(new)
                new.counts[won], new.results[won] = 0, 1 - 2 * new.players[won]
            try:
                logits = judge(new)
            except BaseException:
                if memory:
                    memory.clear()  # Even after Ctrl-C, no row may be left unfilled.
                raise
            return Leaves(new.states, new.players, new.counts, new.actions, logits, new.results)

        return expand

    @cached_property
    def _result(self) -> Result:
        return unit_result(self.game)

    def _fill_plain(self, actions: Ints, out: Positions) -> None:
        game = self.game
        for i, action in enumerate(actions.tolist()):
            if action >= 0:
                out.states[i] = game.play(out.states[i], action)
            state = out.states[i]
            legal = outputs = list(game.actions(state))
            if not legal:
                out.results[i] = self._result(state, 0)
                continue
            if hasattr(game, "policy_index"):
                outputs = [game.policy_index(state, move) for move in legal]
            if min(*legal, *outputs) < 0 or max(*legal, *outputs) >= self.num_actions:
                raise InputError(
                    f"{type(game).__name__} has num_actions = {self.num_actions}, so its actions "
                    f"must lie from 0 to {self.num_actions - 1}, but {state!r} offers {legal}"
                )
            if len(legal) > self.width:
                raise InputError(
                    f"{type(game).__name__} has room for {self.width} actions (its max_actions or "
                    f"num_actions), but {state!r} offers {len(legal)}"
                )
            out.players[i], out.counts[i] = game.player(state), len(legal)
            out.actions[i, : len(legal)], out.outputs[i, : len(legal)] = legal, outputs
            out.planes[i] = game.planes(state)


def require_learnable(game: Any) -> None:
    """Refuse a game that self-play cannot learn, or from which it would learn the wrong thing."""
    require_perfect_information(game, "AlphaZero")
    require_valid(game)
    BatchRules(game)
    require_valid(game, "planes", "initial")
    require_unfinished(game, game.initial())


_TABLE = types.int64[:, ::1]


@typed_kernel(
    types.void(
        *(k.PLAY, k.ACTIONS, k.VALUE, k.PLANES, k.POLICY_INDEX, k.INTS),
        *(_TABLE, k.INTS, k.INTS, _TABLE, _TABLE, types.float64[::1], types.float32[:, :, :, ::1]),
    )
)
def _fill_compiled(
    play: Any,
    list_actions: Any,
    result: Any,
    draw_planes: Any,
    policy_index: Any,
    moves: Ints,
    states: Ints,
    players: Ints,
    counts: Ints,
    actions: Ints,
    outputs: Ints,
    results: Floats,
    planes: Planes,
) -> None:
    for i in range(len(states)):
        s = states[i]
        if moves[i] >= 0:
            play(s, moves[i])
        players[i], counts[i] = s[0], list_actions(s, actions[i])
        for edge in range(counts[i]):
            outputs[i, edge] = policy_index(s, actions[i, edge])
        if counts[i] == 0:
            results[i] = result(s)
        else:
            draw_planes(s, planes[i])


@typed_kernel(
    types.boolean[::1](k.PLAY, k.ACTIONS, k.VALUE, _TABLE, k.INTS, k.INTS, _TABLE, _TABLE)
)
def _keep_wins(
    play: Any,
    list_actions: Any,
    result: Any,
    states: Ints,
    players: Ints,
    counts: Ints,
    actions: Ints,
    outputs: Ints,
) -> NDArray[np.bool_]:
    won = np.zeros(len(states), np.bool_)
    child, replies = np.empty(states.shape[1], np.int64), np.empty(actions.shape[1], np.int64)
    for i in range(len(states)):
        wins = 0
        for edge in range(counts[i]):
            for entry in range(len(child)):
                child[entry] = states[i, entry]
            play(child, actions[i, edge])
            if list_actions(child, replies) == 0 and result(child) * (1 - 2 * players[i]) >= 1:
                actions[i, wins], outputs[i, wins] = actions[i, edge], outputs[i, edge]
                wins += 1
        if wins:
            won[i], counts[i] = True, wins
    return won
