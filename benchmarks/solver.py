"""The Connect Four solver on Pascal Pons's six test sets: one thread, no opening book.

    python benchmarks/solver.py                 all 6,000 positions; goes on from where it stopped
    python benchmarks/solver.py --beside 100    the first 100 of each set, beside bitbully

The full run keeps one table throughout, and its answers and times stay in `_build/pons/`: delete
that folder to measure again. `--beside` stores nothing. There the solvers take turns on each
position, and each starts a set with an empty table of its default size. Times are CPU times.
The exit status is 1 for a wrong score, or for over twice bitbully's time on a set marked *.
"""

import sys
import time
from argparse import ArgumentParser
from statistics import fmean
from typing import Any

import pons

from playlab.errors import InputError, require_count
from playlab.games import ConnectFour, position
from playlab.solve.connect_four.solver import TABLE_MEGABYTES, ConnectFourSolver

TARGET_SETS, MOST_RATIO = ("L2_R1", "L2_R2", "L1_R2"), 2.0


def full_run(names: list[str]) -> bool:
    """Print a line for each set. Were all the scores Pons's?"""
    print(f"Means for a position, with a table of {pons.TABLE_MEGABYTES} MB")
    print(f"{'set':25}{'right':>11}{'nodes':>12}{'score, ms':>12}{'move values, ms':>18}")
    all_right = True
    for name in names:
        records, positions = list(pons.solved(name)), pons.published(name)
        right = sum(r["score"] == score for r, (_, score) in zip(records, positions, strict=True))
        all_right &= right == len(positions)
        nodes, score, values = (
            fmean(record[field] for record in records)
            for field in ("nodes", "score_seconds", "values_seconds")
        )
        print(
            f"{name} {pons.SETS[name]:19}{f'{right}/{len(positions)}':>11}"
            f"{nodes:12,.0f}{1000 * score:12.2f}{1000 * values:18.2f}",
            flush=True,
        )
    return all_right


def beside_bitbully(names: list[str], count: int) -> bool:
    """Print a line for each set. Did both solvers give Pons's scores, and ours in time?"""
    require_count("--beside", count, 1)
    try:
        from bitbully.bitbully_core import BitBullyCore, BoardCore
    except ImportError:
        raise InputError("--beside needs bitbully, which is in the `bench` extra") from None
    game, all_right = ConnectFour(), True
    ConnectFourSolver().score(position(game, pons.WARM_UP))  # Compile.
    BitBullyCore().mtdf(_board(BoardCore(), pons.WARM_UP), 0)
    print(f"Means for a position; our table is {TABLE_MEGABYTES} MB")
    print(f"{'set':25}{'both right':>11}{'ours, ms':>12}{'bitbully, ms':>15}{'ratio':>8}")
    for name in names:
        ours, theirs, positions = ConnectFourSolver(), BitBullyCore(), pons.published(name)[:count]
        ours.table.fill(0)  # Take the memory now, as bitbully has.
        right, our_time, their_time = 0, 0.0, 0.0
        for moves, score in positions:
            state, board = position(game, moves), _board(BoardCore(), moves)
            start = time.process_time()
            our_score = ours.score(state)
            between = time.process_time()
            their_score = theirs.mtdf(board, 0)
            their_time += time.process_time() - between
            our_time += between - start
            right += our_score == their_score == score
        ratio, verdict = our_time / their_time, ""
        if name in TARGET_SETS:
            verdict = f" * {'within' if ratio <= MOST_RATIO else 'OVER'} {MOST_RATIO:g}"
            all_right &= ratio <= MOST_RATIO
        all_right &= right == len(positions)
        print(
            f"{name} {pons.SETS[name]:19}{f'{right}/{len(positions)}':>11}"
            f"{1000 * our_time / len(positions):12.2f}{1000 * their_time / len(positions):15.2f}"
            f"{ratio:8.2f}{verdict}",
            flush=True,
        )
    return all_right


def _board(empty: Any, moves: str) -> Any:
    empty.setBoard([int(move) - 1 for move in moves])
    return empty


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sets", nargs="+", choices=pons.SETS, default=list(pons.SETS))
    parser.add_argument("--beside", type=int, metavar="N", help="time N of each beside bitbully")
    args = parser.parse_args()
    try:
        if args.beside is None:
            return 0 if full_run(args.sets) else 1
        return 0 if beside_bitbully(args.sets, args.beside) else 1
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
