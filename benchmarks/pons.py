"""Pascal Pons's 6,000 Connect Four positions, with the value of every move in each.

His files (blog.gamesolver.org) give only a position's score. Grading a move needs the values of
all the moves, so they are solved once, and kept in `_build/pons/` a line at a time: a run that is
stopped goes on from where it was.
"""

import json
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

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
Graded = tuple[str, int, dict[int, int]]
"""A position's moves, Pons's score, and {action: 1, 0 or -1 for the player who makes it}."""


def load_sets(names: Iterable[str] = SETS, *, count: int | None = None) -> dict[str, list[Graded]]:
    """Each set's positions, or only its first `count`, solving any that are not yet cached."""
    sets: dict[str, list[Graded]] = {}
    for name in names:
        sets[name] = []
        for (moves, score), record in zip(
            published(name)[:count], solved(name, count), strict=True
        ):
            values = {int(action): value for action, value in record["values"].items()}
            if record["score"] != score or max(values.values()) != (score > 0) - (score < 0):
                raise RuntimeError(f"the solver disagrees with Pons's {name} at {moves}")
            sets[name].append((moves, score, values))
    return sets


def published(name: str) -> list[tuple[str, int]]:
    """A set's positions, as moves from the empty board, and their published scores."""
    path = REFERENCE / f"Test_{name}"
    if not path.is_file():
        raise InputError(f"Pons's test set is not at {path}")
    words = path.read_text(encoding="utf-8-sig").split()
    return list(zip(words[::2], map(int, words[1::2]), strict=True))


def solved(name: str, count: int | None = None) -> Iterator[Record]:
    """Our answers for a set's first `count` positions, from the cache or else from the solver."""
    positions, path = published(name)[:count], CACHE / f"{name}.jsonl"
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
