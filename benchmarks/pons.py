"""Pascal Pons's 6,000 Connect Four positions (blog.gamesolver.org), to test players and solver.

The solver's answers and times are kept in `_build/pons/` a line at a time: a run that is stopped
goes on from where it was.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from playlab.arena.grading import Mistakes
from playlab.arena.intervals import wilson_interval
from playlab.errors import InputError
from playlab.games import ConnectFour, position
from playlab.solve.connect_four.solver import ConnectFourSolver

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared" / "reference" / "connect4"
CACHE = ROOT / "_build" / "pons"
VERSION = 1
TABLE_MEGABYTES = 1024
WARM_UP = "2252576253462244111563365343"

SETS = {
    "L3_R1": "end, easy",
    "L2_R1": "middle, easy",
    "L2_R2": "middle, medium",
    "L1_R1": "beginning, easy",
    "L1_R2": "beginning, medium",
    "L1_R3": "beginning, hard",
}

Record = dict[str, Any]


def mistakes_in(name: str, choose: Callable[[list[Any]], Sequence[int]]) -> Mistakes:
    """How many of the moves that `choose(states)` gives throw away a win or a draw.

    The published score says what there was to keep, so only the chosen move need be solved.
    """
    game, positions = ConnectFour(), published(name)
    states = [position(game, moves) for moves, _ in positions]
    wrong = sum(
        score >= 0 and not _solver().secures(state, move, min(score, 1))
        for state, move, (_, score) in zip(states, choose(states), positions, strict=True)
    )
    return Mistakes(wrong, len(states), wrong / len(states), wilson_interval(wrong, len(states)))


def published(name: str) -> list[tuple[str, int]]:
    """A set's positions, as moves from the empty board, and their published scores."""
    path = REFERENCE / f"Test_{name}"
    if not path.is_file():
        raise InputError(f"Pons's test set is not at {path}")
    words = path.read_text(encoding="utf-8-sig").split()
    return list(zip(words[::2], map(int, words[1::2]), strict=True))


def solved(name: str) -> Iterator[Record]:
    """Our answers for a set, from the cache or else from the solver."""
    positions, path = published(name), CACHE / f"{name}.jsonl"
    records = _read_cache(path)
    if all(moves in records for moves, _ in positions):  # No need to wait for another run's lock.
        yield from (records[moves] for moves, _ in positions)
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        records = _read_cache(path)
        if missing := sum(moves not in records for moves, _ in positions):
            print(f"Solving {missing} positions of {name}", file=sys.stderr, flush=True)
        for moves, _ in positions:
            if moves not in records:
                records[moves] = _solve(moves)
                with path.open("a") as file:  # The newline first, to close off a torn line.
                    file.write("\n" + json.dumps(records[moves]))
            yield records[moves]


def _read_cache(path: Path) -> dict[str, Record]:
    records = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        try:
            record = json.loads(line)
        except ValueError:  # Cut short when a run was stopped; that position is solved again.
            continue
        if record["version"] > VERSION:
            raise InputError(f"{path} was written by a newer version: delete it to solve afresh")
        records[record["moves"]] = record
    return records


def _solve(moves: str) -> Record:
    """The score and then, while the table still holds that search, the moves' values."""
    solver, state = _solver(), position(ConnectFour(), moves)
    solver.nodes, start = 0, time.process_time()
    score = solver.score(state)
    nodes, scored = solver.nodes, time.process_time()
    values = solver.move_values(state, at_most=(score > 0) - (score < 0))
    return {
        "version": VERSION,
        "moves": moves,
        "score": score,
        "values": values,
        "nodes": nodes,
        "score_seconds": scored - start,
        "values_seconds": time.process_time() - scored,
    }


@cache
def _solver() -> ConnectFourSolver:
    solver = ConnectFourSolver(megabytes=TABLE_MEGABYTES)
    solver.table.fill(0)  # Take the memory, and compile, before any clock starts.
    solver.score(position(ConnectFour(), WARM_UP))
    return solver
