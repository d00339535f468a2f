"""Grade a Connect Four run: on Pons's six sets, against UCT, and iteration by iteration.

    playlab train connect-four --out runs/c4 --minutes 10
    python benchmarks/alphazero.py runs/c4 [--ship "THE TRAINING COMMAND" [--long]]

A mistake is a move whose win, draw or loss value is below the best on offer; the rate is over all
1,000 positions of a set. With --ship, the network and its record go into the library: as the usual
network, or with --long as the long run beside it.
"""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

import numpy as np
from pons import SETS, mistakes_in

from playlab.arena import exam, match, mistakes
from playlab.games import ConnectFour
from playlab.nets import Network, choose_moves
from playlab.nets.shipped import shipped_path
from playlab.players import mcts_player, zero_player
from playlab.selfplay import Run, load_run

GAME = ConnectFour()
SIMS = 600

# Published, and read off a plot: the depth-5 minimax of AlphaZero.jl's Connect Four tutorial, in %.
MINIMAX = {"L3_R1": 1.4, "L2_R1": 0.7, "L2_R2": 9.2, "L1_R1": 1.7, "L1_R2": 7.3, "L1_R3": 23.0}
# Likewise, AlphaZero.jl's own network after its last iteration.
JL = {"L3_R1": 0.0, "L2_R1": 0.0, "L2_R2": 2.8, "L1_R1": 0.0, "L1_R2": 2.1, "L1_R3": 7.5}

# Chapter 20 sets the same paper, so that its short run can be plotted beside this one.
EXAM: dict[str, Any] = {"positions": 300, "plies": (14, 26), "seed": 0}
EXAM_SIMS = (0, 50)
CURVE_POINTS = 12


def pons_mistakes(network: Network, names: list[str]) -> dict[str, int]:
    counts = {}
    for name in names:
        wrong = mistakes_in(name, lambda states: choose_moves(GAME, network, states, SIMS))
        published = f"depth-5 minimax {MINIMAX[name]}%, AlphaZero.jl {JL[name]}%"
        print(f"{name} ({SETS[name]}): {wrong}; {published}", flush=True)
        counts[name] = wrong.count
    return counts


def exam_curve(run: Run) -> list[dict[str, Any]]:
    """Mistakes against training time; the points lie closer together where they change fastest."""
    states, values = exam(GAME, **EXAM)
    rows = [{"iteration": 0, "games": 0, "seconds": 0.0}, *run.curve]
    chosen = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 1.6 * len(run.curve)).round())
    curve = []
    for iteration in map(int, chosen):
        network = run.network(iteration)
        wrong = {
            str(sims): mistakes(values, choose_moves(GAME, network, states, sims)).count
            for sims in EXAM_SIMS
        }
        curve.append(rows[iteration] | {"mistakes": wrong})
        print(f"{rows[iteration]['seconds']:5.0f} s: exam mistakes by sims {wrong}", flush=True)
    return curve


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", help="a folder made by `playlab train connect-four`")
    parser.add_argument("--sets", nargs="*", choices=SETS, default=list(SETS))
    parser.add_argument("--games", type=int, default=200, help="against UCT; 0 for none")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ship", metavar="COMMAND", help="the command that made the run")
    parser.add_argument("--long", action="store_true")
    args = parser.parse_args()

    run = load_run(args.run)
    network = run.network()
    print(f"Trained on {run.hardware}, with seed {run.seed}: {run.curve[-1]}")
    wrong = pons_mistakes(network, args.sets)
    if args.games:
        zero = zero_player(SIMS, network=network)
        result = match(GAME, zero, mcts_player(1000), args.games, seed=args.seed)
        print(f"zero:sims={SIMS} against mcts:sims=1000, seed {args.seed}: {result}", flush=True)
    curve = exam_curve(run)
    if args.ship:
        made = {"command": args.ship, "seed": run.seed, "hardware": run.hardware}
        graded = {"pons_mistakes": wrong, "exam": EXAM, "curve": curve}
        record = {"version": 1, **made, "settings": asdict(run.settings), **graded}
        network.save(path := shipped_path("connect-four-long" if args.long else "connect-four"))
        path.with_suffix(".json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main()
