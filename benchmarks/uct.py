"""Compiled UCT beside OpenSpiel's C++ MCTS: speed on one thread, and strength at equal budgets.

    pip install -e ".[bench]"
    python benchmarks/uct.py                # about half an hour; with --games 0, speed alone
    python benchmarks/uct.py --only go:9    # one game

Both use one random playout a simulation and a fresh tree a move. Our wins run from 0 to 1 and
OpenSpiel's from -1 to 1, so its constant is twice ours. Exits with status 1 if a target is missed.

In Go the two are different algorithms: our moves keep their own eyes, and OpenSpiel's do not. Its
playouts are about as long as ours, so speeds compare; the match shows what the eye rule is worth.
"""

import argparse
import platform
from importlib.metadata import version
from statistics import median
from time import process_time
from typing import NamedTuple

import numpy as np

from playlab import fast
from playlab.arena import match
from playlab.arena.referee import random_opening
from playlab.games import load_game
from playlab.players import mcts_player
from playlab.runs.machine import hardware

try:
    import pyspiel
except ImportError:
    raise SystemExit('this benchmark needs OpenSpiel: pip install -e ".[bench]"') from None


class Peer(NamedTuple):
    name: str  # In OpenSpiel.
    target: int  # How many times as fast we must be.
    rounds: int  # Of timing.
    games: int  # In each match. OpenSpiel takes seconds over a game of Othello or Go.


GAMES = {
    "connect-four": Peer("connect_four", 10, 7, 400),
    "hex:7": Peer("hex(board_size=7)", 10, 7, 400),
    "othello": Peer("othello", 10, 3, 40),
    "go:9": Peer("go(board_size=9,komi=7.5)", 3, 3, 20),
}
CP = 1.0


class BothGames:
    """Our game and OpenSpiel's in step, checked against each other at every move.

    A state is (our state, the actions so far). In Go each sees the other's board upside down.
    """

    def __init__(self, name):
        self.ours, self.theirs = load_game(name), pyspiel.load_game(GAMES[name].name)

    def initial(self):
        return self.ours.initial(), ()

    def player(self, state):
        return self.ours.player(state[0])

    def actions(self, state):
        actions = self.ours.actions(state[0])
        theirs = self.their_state(state).legal_actions()
        for action in set(theirs) - set(actions):  # It allows a repetition, and calls it a draw.
            assert self.ours.why_illegal(state[0], action) == "superko", state
            theirs.remove(action)
        assert actions == theirs, state
        return actions

    def play(self, state, action):
        return self.ours.play(state[0], action), (*state[1], action)

    def result(self, state, player):
        result = self.ours.result(state[0], player)
        assert result == self.their_state(state).returns()[player], state
        return result

    def their_state(self, state):
        theirs = self.theirs.new_initial_state()
        for action in state[1]:
            theirs.apply_action(action)
        return theirs


def their_bot(both, sims, rng, *, solve):
    playout_seed, tree_seed = rng.integers(2**31, size=2).tolist()
    playouts = pyspiel.RandomRolloutEvaluator(1, playout_seed)
    return pyspiel.MCTSBot(both.theirs, playouts, 2 * CP, sims, 1000, solve, tree_seed, False)


def speeds(both, sims, repeats, rng):
    """Simulations a CPU second, ours and theirs, from the same positions, in alternate turns."""
    bot, rounds = their_bot(both, sims, rng, solve=False), []
    fast.uct(both.ours, both.ours.initial(), sims, rng, CP)  # Compiled before the clock starts.
    for _ in range(repeats):
        states = []
        for _ in range(max(1, 30_000 // sims)):
            state = both.initial()
            for action in random_opening(both, int(rng.integers(11)), rng):
                state = both.play(state, action)
            states.append((state[0], both.their_state(state)))
        start = process_time()
        ours = sum(sum(fast.uct(both.ours, s, sims, rng, CP).visits) for s, _ in states)
        middle = process_time()
        theirs = sum(bot.mcts_search(s).explore_count for _, s in states)
        rounds.append((ours / (middle - start), theirs / (process_time() - middle)))
    return rounds


def strength(both, sims, games, seed, *, solve):
    """A match, scored for us."""
    mcts = mcts_player(sims, cp=CP)

    def ours(_, state, rng):
        return mcts(both.ours, state[0], rng)

    def theirs(_, state, rng):
        root = their_bot(both, sims, rng, solve=solve).mcts_search(both.their_state(state))
        legal = both.actions(state)
        if (best := root.best_child()).action not in legal:
            allowed = [child for child in root.children if child.action in legal]
            best = max(allowed, key=lambda child: child.explore_count)
        return best.action

    return match(both, ours, theirs, games, seed=seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=GAMES, default=list(GAMES), metavar="GAME")
    parser.add_argument("--games", type=int, help="in each match (default: 20 to 400, by game)")
    parser.add_argument("--sims", type=int, default=1000, help="a move (default: 1000)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    versions = ", ".join(f"{name} {version(name)}" for name in ("numba", "open_spiel"))
    print(f"{hardware()}; one thread; Python {platform.python_version()}, {versions}")
    print(f"seed {args.seed}; Cp {CP} on [0, 1]; positions 0 to 10 random plies deep")

    missed, rng = [], np.random.default_rng(args.seed)
    print("\nSimulations a CPU second: the median of the rounds (and the ratio's range)")
    for name in args.only:
        peer = GAMES[name]
        for sims in (1000, 10_000, 100_000):
            rounds = speeds(BothGames(name), sims, peer.rounds, rng)
            ours, theirs = (median(rates) for rates in zip(*rounds, strict=True))
            ratios = [a / b for a, b in rounds]
            print(
                f"{name:>12} {sims:>7,} a move: playlab {ours:>9,.0f}  OpenSpiel {theirs:>7,.0f}  "
                f"{median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})",
                flush=True,
            )
            if median(ratios) < peer.target:
                missed.append(f"{name} at {sims:,} is under {peer.target} times as fast")

    if args.games != 0:
        print(f"\nplaylab against OpenSpiel, each at {args.sims:,} simulations a move")
    for solve in (False, True) if args.games != 0 else ():
        for name in args.only:
            games = args.games or GAMES[name].games
            result = strength(BothGames(name), args.sims, games, args.seed, solve=solve)
            print(f"{name:>12}, its solver {'on ' if solve else 'off'}: {result}", flush=True)
            if not solve and result.ci[1] < 0.5:  # Its solver makes it another algorithm.
                missed.append(f"{name} is weaker at equal simulations")
    if missed:
        raise SystemExit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
