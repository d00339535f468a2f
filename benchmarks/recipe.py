"""What each part of the recipe is worth in Connect Four, and where its self-play spends its time.

    python benchmarks/recipe.py ablate [--ship]
    python benchmarks/recipe.py search RUN
    python benchmarks/recipe.py profile

`ablate` trains each variant for the same processor time on one core, and counts its mistakes in
solved positions that are not Pons's. With --ship they go into the library, for chapter 23.
`search` tests a run's last network with and without the two refinements that are for matches.
"""

import json
import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import product
from time import process_time
from typing import Any

import numpy as np

from playlab.arena import exam, mistakes
from playlab.games import ConnectFour, load_game
from playlab.nets import choose_moves, load_network, random_network
from playlab.nets.network import DESIGN
from playlab.nets.shipped import FOLDER
from playlab.runs.machine import hardware
from playlab.selfplay import Settings, recipe, throughput, train

GAME, SECONDS, SIMS = ConnectFour(), 30, (0, 50)
EXAM: dict[str, Any] = {"positions": 2000, "plies": (14, 26), "seed": 1}
HARDER_EXAM: dict[str, Any] = {"positions": 3000, "plies": (12, 20), "seed": 2}
WITHOUT: dict[str, dict[str, Any]] = {
    "the recipe": {},
    "no proofs or urgency": {"proofs": False, "fpu": False},
    "no foresight": {"foresight": ()},
    "no pooling": {"pooling": False, "value_filters": 8},
    "no Muon or averaging": {"muon": False, "averaging": 0.0, "learning_rate": 0.003},
}
GAMES = "tic-tac-toe mu-torere connect-four othello hex:7 checkers go:9 chess shogi"


def run(settings: Settings, seed: int, states: Any, values: Any) -> dict[str, Any]:
    """The first iteration is not timed, since it compiles."""
    iterations = train(GAME, iterations=10_000, settings=settings, seed=seed, workers=1)
    next(iterations)
    began = process_time()
    last = next(each for each in iterations if process_time() - began > SECONDS)
    row = {"seconds": round(process_time() - began, 1), "games": last.games}
    network = replace(last.network, search=settings.refinements)  # `search` tests the others.
    moves = {str(sims): choose_moves(GAME, network, states, sims) for sims in SIMS}
    return row | {"mistakes": {sims: mistakes(values, each).count for sims, each in moves.items()}}


def ablate(args: Namespace) -> None:
    variants = {name: recipe(GAME, **changes) for name, changes in WITHOUT.items()}
    variants["plain AlphaZero"] = Settings()
    paper, runs = exam(GAME, **EXAM), {name: [] for name in variants}
    for seed in range(args.seeds):  # In turns, so that a busy spell slows them all alike.
        for name, settings in variants.items():
            runs[name].append(run(settings, seed, *paper))
            print(name, seed, runs[name][-1], flush=True)
    if args.ship:
        made = {"command": "python benchmarks/recipe.py ablate", "hardware": hardware()}
        record = {"version": 1, **made, "exam": EXAM, "variants": WITHOUT, "runs": runs}
        (FOLDER / "ablations-recipe.json").write_text(json.dumps(record) + "\n")


def search(args: Namespace) -> None:
    network, (states, values) = load_network(args.run), exam(GAME, **HARDER_EXAM)
    for soft, lcb in product((False, True), repeat=2):
        tested = replace(network, search=network.search._replace(soft=soft, lcb=lcb))
        wrong = mistakes(values, choose_moves(GAME, tested, states, 600))
        print(f"{soft=}, {lcb=}: {wrong}", flush=True)


def profile(args: Namespace) -> None:
    """Up to 24 plies of 128 games, with an untrained 4×48 network in int8 and no cache."""
    for name in args.games:
        game = load_game(name)
        settings = recipe(game, blocks=4, filters=48, cache=False, games=128, max_plies=24)
        design = {each: getattr(settings, each) for each in DESIGN}
        network = random_network(game, np.random.default_rng(0), **design)
        throughput(game, network, replace(settings, games=2, max_plies=2))  # Compiles.
        began = process_time()
        found = throughput(game, network, settings)
        print(
            f"{name:14}{found.rate:9,.0f} simulations a second, {found.network_share:.0%} of the "
            f"time in the network ({process_time() - began:.0f} s)",
            flush=True,
        )


if __name__ == "__main__":
    os.environ |= {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"}
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    jobs = parser.add_subparsers(required=True)
    ablating, profiling = jobs.add_parser("ablate"), jobs.add_parser("profile")
    ablating.add_argument("--seeds", type=int, default=3)
    ablating.add_argument("--ship", action="store_true")
    ablating.set_defaults(job=ablate)
    searching = jobs.add_parser("search")
    searching.add_argument("run", help="a folder made by `playlab train connect-four`")
    searching.set_defaults(job=search)
    profiling.add_argument("games", nargs="*", default=GAMES.split())
    profiling.set_defaults(job=profile)
    args = parser.parse_args()
    args.job(args)
