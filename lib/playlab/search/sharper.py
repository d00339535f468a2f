"""PUCT with refinements that programs added after AlphaZero. Compare it with `guided.py`.

First-play urgency and proofs matter most when there are few simulations, and many moves. Softer
priors and the lower confidence bound are for matches, with a network that Gumbel search taught.
"""

from collections.abc import Callable
from math import inf, sqrt
from typing import Any

from playlab.games.interface import Game, State
from playlab.search.basics import perfect_information
from playlab.search.guided import Predictor, PuctNode, back_up, expand
from playlab.search.mcts import require_budget

FPU_REDUCTION = 0.2
POLICY_TEMPERATURE = 2.0
FEW_MOVES = 16  # With no more than these, looking one move ahead costs far less than a network.

Proven = dict[PuctNode, float]
"""The nodes whose result is certain, with that result for player 0."""


def for_player(value: float, player: int | None) -> float:
    return -value if player == 1 else value


def first_play_urgency(node: PuctNode) -> float:
    """What an untried move is taken to be worth: what its parent is, less a little.

    Plain PUCT says 0. A player who is losing then tries every move once, and one who is winning
    never tries a second. The reduction grows as the moves with high priors are used up.
    """
    mean = for_player(for_player(node.total / node.visits, node.mover), node.children[0].mover)
    explored = sum(child.prior for child in node.children if child.visits)
    return mean - FPU_REDUCTION * sqrt(explored)


def softened(predict: Predictor) -> Predictor:
    """The same network, less sure of its priors, so that a long search tries more moves."""

    def softer(game: Game[Any], state: Any) -> tuple[list[float], float]:
        priors, value = predict(game, state)
        weights = [prior ** (1 / POLICY_TEMPERATURE) for prior in priors]
        total = sum(weights)
        return [weight / total for weight in weights], value

    return softer


def lower_confidence_bound(child: PuctNode) -> float:
    """What a move is fairly sure to be worth: its mean, less more the less it was searched."""
    return child.total / child.visits - 1 / sqrt(child.visits) if child.visits else -inf


def winning_moves(game: Game[State], state: State, result: Callable[..., float]) -> list[int]:
    """The moves that end the game with a win."""
    children = {action: game.play(state, action) for action in game.actions(state)}
    ends = {action: end for action, end in children.items() if len(game.actions(end)) == 0}
    return [action for action, end in ends.items() if result(end, game.player(state)) >= 1]


def prove(node: PuctNode, proven: Proven) -> None:
    """A position is proven once a move is known to win, or every move's result is known."""
    while node.parent and node.parent.parent:  # The root stays open, since it must choose a move.
        player, node = node.mover, node.parent
        results = [for_player(proven[child], player) for child in node.children if child in proven]
        if max(results) < 1 and len(results) < len(node.children):
            return
        proven[node] = for_player(max(results), player)
        node.total = for_player(proven[node], node.mover) * node.visits


def certainty(child: PuctNode, proven: Proven) -> int:
    """1 for a move that is proven to win, -1 for one that is proven to lose, and otherwise 0."""
    return int(for_player(proven.get(child, 0), child.mover))


def select(game: Game[Any], node: PuctNode, c: float, proven: Proven) -> PuctNode:
    """Follow the best scores down, to a new position or a proven one."""
    while node.children and node not in proven:
        urgency, scale = first_play_urgency(node), c * sqrt(node.visits)
        scores = [
            (
                certainty(k, proven),
                (k.total / k.visits if k.visits else urgency) + scale * k.prior / (1 + k.visits),
            )
            for k in node.children
        ]
        child = node.children[scores.index(max(scores))]
        if child.visits == 0:
            child.state = game.play(node.state, child.action)
        node = child
    return node


def result_in_sight(game: Game[Any], state: Any, is_reply: bool) -> float | None:
    """Player 0's result, if the game is over or the mover can win at once.

    In a game of many moves we look for such a win only in reply to the root's move. A network
    that is far ahead in Go would otherwise pass, and lose by its opponent's pass.
    """
    if len(game.actions(state)) == 0:
        return game.result(state, 0)
    width = getattr(game, "max_actions", getattr(game, "num_actions", FEW_MOVES + 1))
    if (is_reply or width <= FEW_MOVES) and winning_moves(game, state, game.result):
        return for_player(1, game.player(state))
    return None


@perfect_information
def sharper_puct(
    game: Game[State],
    state: State,
    sims: int,
    predict: Predictor,
    c: float = 1.5,
    lcb: bool = False,
) -> tuple[int, PuctNode]:
    """The move to play, and the root. A win in one move needs no search.

    With `lcb` the move is chosen by its lower confidence bound, and otherwise by its visits.
    """
    require_budget(game, state, sims, c)
    root, proven = PuctNode(state=state), Proven()
    back_up(root, expand(game, root, predict))
    if wins := winning_moves(game, state, game.result):
        return max(
            (k for k in root.children if k.action in wins), key=lambda k: k.prior
        ).action, root
    for _ in range(sims):
        leaf = select(game, root, c, proven)
        if leaf in proven:
            back_up(leaf, proven[leaf])
        elif (result := result_in_sight(game, leaf.state, leaf.parent is root)) is None:
            back_up(leaf, expand(game, leaf, predict))
        else:
            proven[leaf] = result
            back_up(leaf, result)
            prove(leaf, proven)
    merit = lower_confidence_bound if lcb else lambda child: child.visits
    best = max(root.children, key=lambda k: (certainty(k, proven), merit(k), k.prior))
    return best.action, root
