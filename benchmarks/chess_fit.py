"""Fit the chess engine's coefficients, from plain material and its own games alone.

    python benchmarks/chess_fit.py            # about 5 minutes; says if it made the shipped ones
    python benchmarks/chess_fit.py --write    # and ships them

Each round plays games with the coefficients of the round before, and fits new ones to the games
of the last three rounds. Budgets are in nodes, so the games are the same on any machine, unless
its arithmetic rounds some weight the other way.
"""

import argparse
from time import process_time

from playlab.fast.chess_engine import Coefficients, Engine, Features
from playlab.fast.chess_engine.coefficients import SHIPPED, as_stored
from playlab.fast.chess_engine.fitting import fit, loss, self_play
from playlab.runs.machine import hardware

GAMES = (200, 300, 400, 600, 1_000, 2_000)
NODES, POOLED = 800, 3


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="replace the shipped coefficients")
    options = parser.parse_args()

    coefficients, rounds = Coefficients.material(), []
    for number, games in enumerate(GAMES):
        engine = Engine(Features(), coefficients)
        new = self_play(engine, games, nodes=NODES, seed=len(GAMES) * options.seed + number)
        rounds = [*rounds, new][-POOLED:]
        before, coefficients = loss(coefficients, [new]), fit(rounds)
        print(
            f"round {number + 1}: {games:,} games, {len(new.outcomes):,} quiet positions, loss "
            f"{before:.4f} -> {loss(coefficients, [new]):.4f}, {process_time():.0f} CPU-s so far",
            flush=True,
        )
    if options.write:
        made_by = {
            "command": f"python benchmarks/chess_fit.py --seed {options.seed} --write",
            "games": GAMES,
            "nodes_a_move": NODES,
            "positions_in_last_fit": sum(len(part.outcomes) for part in rounds),
            "hardware": f"{hardware()}; one thread",
            "cpu_seconds": round(process_time()),
        }
        SHIPPED.write_text(as_stored(coefficients, made_by), encoding="utf-8")
    else:
        gap = abs(coefficients.weights - Coefficients.shipped().weights).max()
        print(f"the greatest difference from a shipped weight is {gap}")


if __name__ == "__main__":
    main()
