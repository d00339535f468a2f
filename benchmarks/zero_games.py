"""Ship a self-play run's network with its record, or rate a shipped one against other players.

    python benchmarks/zero_games.py ship runs/hex "THE TRAINING COMMAND" --core-hours H
    python benchmarks/zero_games.py rate hex:7 [--sims N] [--games N] [--rivals PLAYER ...]

`ship` plays the network against its untrained and earlier selves, and notes how its taste in first
moves changed. `rate` adds the matches below to the record, and one typical game of the first. To
save time it plays many games in step, and in int8 if the network's self-play did.
A run that began with `--start shipped` is joined to the shipped record, so that a long training can
be done in parts. Connect Four has alphazero.py instead.
"""

import json
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from itertools import combinations
from multiprocessing import get_context
from statistics import median_high
from typing import Any

import numpy as np
from in_step import chooser, in_step

from playlab.arena import MatchResult, play_game
from playlab.arena.matches import opening_length, summarise
from playlab.arena.referee import GameRecord, random_opening
from playlab.arena.thinking import attended
from playlab.errors import InputError
from playlab.games import load_game, position
from playlab.games.interface import Player
from playlab.games.notation import action_name, read_moves
from playlab.nets import Network, predictor, random_network, shipped_network, shipped_record
from playlab.nets.network import DESIGN
from playlab.nets.shipped import shipped_path
from playlab.players import load_player
from playlab.runs.machine import cores
from playlab.selfplay import Run, Settings, duel, load_run

GAMES, IN_STEP, SEED = 100, 25, 0
LADDER = {"rungs": 5, "games": 40, "sims": 4}
FIRST_MOVES = 16  # The iterations at which the first moves' priors are noted.
EQUAL_SIMS = {"othello:6": 100, "hex:7": 100, "go:9": 8, "chess": 8, "shogi": 8}
PLIES = {"othello:6": 6}  # Of a random opening. Othello has only twelve of the usual two.

# Our simulations, and the rivals.
MATCHES = {
    "othello:6": (200, ["greedy", "mcts:sims=1000"]),
    "hex:7": (200, ["mcts:sims=10000"]),
    "go:9": (800, ["gtp:gnugo --level 10", "alphago"]),
    "chess": (800, ["alphabeta:depth=1,eval=tables", "uci[UCI_Elo=1350,seconds=0.05]:stockfish"]),
    "shogi": (800, ["alphabeta:depth=1", "usi[Skill Level=0,nodes=1000]:fairy-stockfish"]),
}
OPENINGS = {
    "chess": [
        *("e4 e5 Nf3 Nc6 Bb5 a6", "e4 c5 Nf3 d6", "e4 c5 Nf3 Nc6", "e4 e6 d4 d5", "e4 c6 d4 d5"),
        *("d4 d5 c4 c6", "d4 d5 c4 e6", "d4 Nf6 c4 g6", "c4 e5 Nc3 Nf6", "Nf3 Nf6 c4 e6"),
    ],
    "shogi": [
        *("7g7f 3c3d 2g2f 8c8d", "2g2f 8c8d 2f2e 8d8e", "7g7f 8c8d 7i6h 3c3d"),
        *("7g7f 3c3d 6g6f 8c8d 2h6h", "7g7f 3c3d 2g2f 5c5d 2f2e 8b5b"),
    ],
    "go:9": ["E5 C5", "E5 C4", "E5 G7", "F6 D4", "F5 D5"],
}


def greedy(game: Any, state: Any, rng: np.random.Generator) -> int:
    """Othello's beginner: turn as many discs as possible."""
    mine = "XO"[game.player(state)]
    moves = rng.permutation(game.actions(state)).tolist()
    return max(moves, key=lambda move: "".join(game.board(game.play(state, move)).rows).count(mine))


def summary(result: MatchResult) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if name != "records"}


def spaced(run: Run, count: int) -> list[int]:
    return np.unique(np.linspace(0, len(run.curve), count).round()).astype(int).tolist()


def in_training(run: Run, network: Network) -> Network:
    """The network with self-play's refinements, which suit so few simulations as a ladder's."""
    return replace(network, search=run.settings.refinements)


def ladder(run: Run) -> dict[str, Any]:
    """Networks from along the run, each against the next and the one after."""
    game = load_game(run.game)
    rungs = spaced(run, LADDER["rungs"])
    matches = []
    for (i, early), (j, late) in combinations(enumerate(rungs), 2):
        if j - i <= 2:
            pair = (in_training(run, run.network(n)) for n in (late, early))
            terms = {"sims": LADDER["sims"], "opening_plies": PLIES.get(run.game)}
            result = duel(game, *pair, LADDER["games"], seed=10 * i + j, **terms)
            matches.append({"iterations": [late, early], "result": summary(result)})
            print(f"iteration {late} against {early}: {result}", flush=True)
    return {"sims": LADDER["sims"], "matches": matches}


def first_moves(run: Run) -> dict[str, list[float]]:
    """The prior of every first move, along the run."""
    game = load_game(run.game)
    start, iterations = game.initial(), spaced(run, FIRST_MOVES)
    priors = [predictor(game, run.network(n))(game, start)[0] for n in iterations]
    names = [action_name(game, start, action) for action in game.actions(start)]
    return dict(zip(names, np.round(priors, 3).T.tolist(), strict=True))


def joined(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """The record of two runs as one. The later began with the earlier's last network."""
    end = earlier["curve"][-1]
    totals, done = ("iteration", "seconds", "games", "positions", "steps"), end["iteration"]
    curve = [row | {key: round(row[key] + end[key], 2) for key in totals} for row in later["curve"]]
    rungs = [
        match | {"iterations": [done + n for n in match["iterations"]]}
        for match in later["ladder"]["matches"]
    ]
    tastes = {
        move: old + later["first_moves"][move][1:] for move, old in earlier["first_moves"].items()
    }
    return (
        later
        | {
            "command": f"{earlier['command']}\n{later['command']}",
            "seed": earlier["seed"],  # A later part's is in its command.
            "core_hours": round(earlier["core_hours"] + later["core_hours"], 2),
            "curve": earlier["curve"] + curve,
            "ladder": later["ladder"] | {"matches": earlier["ladder"]["matches"] + rungs},
            "first_moves": tastes,
            "first_moves_at": earlier["first_moves_at"]
            + [done + n for n in later["first_moves_at"][1:]],
        }
    )


def goes_on_from_the_shipped(run: Run) -> bool:
    if not shipped_path(run.game).exists():
        return False
    first, shipped = run.network(0).weights, shipped_network(load_game(run.game)).weights
    return all(np.array_equal(weights, shipped.get(name)) for name, weights in first.items())


def ship(folder: str, command: str, core_hours: float) -> None:
    run = load_run(folder)
    game, network = load_game(run.game), run.network()
    sims = EQUAL_SIMS[run.game]
    terms = {"sims": sims, "opening_plies": PLIES.get(run.game), "seed": SEED}
    design = {name: getattr(run.settings, name) for name in DESIGN}
    untrained = random_network(game, np.random.default_rng([SEED, 0]), **design)
    result = duel(game, in_training(run, network), in_training(run, untrained), GAMES, **terms)
    print(f"against its untrained self, at {sims} simulations each: {result}", flush=True)
    priors, value = predictor(game, network)(game, game.initial())
    record = {
        **{"version": 1, "command": command, "seed": run.seed, "hardware": run.hardware},
        **{"settings": asdict(run.settings), "curve": run.curve, "core_hours": core_hours},
        "outputs": np.round([*priors, value], 5).tolist(),
        "untrained": {"sims": sims, "result": summary(result)},
        **{"ladder": ladder(run), "first_moves": first_moves(run), "matches": []},
        "first_moves_at": spaced(run, FIRST_MOVES),
    }
    if goes_on_from_the_shipped(run):
        record = joined(shipped_record(game), record)
    replace(network, search=run.settings.match_refinements).save(shipped_path(run.game))
    save(run.game, record)


def save(name: str, record: dict[str, Any]) -> None:
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    shipped_path(name).with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")


def opening_of(name: str, pair: int) -> list[int]:
    """A common opening and one random move, so that few games repeat; or else a random opening."""
    game, rng = load_game(name), np.random.default_rng([pair, 0, SEED])
    if name not in OPENINGS:
        return random_opening(game, opening_length(game, PLIES.get(name)), rng)
    line = OPENINGS[name][pair % len(OPENINGS[name])]
    actions = [action for action, _ in read_moves(game, game.initial(), line)]
    return [*actions, int(rng.choice(game.actions(position(game, line))))]


def one_game(name: str, rival: str, number: int, ours: Player) -> GameRecord:
    game, theirs = load_game(name), greedy if rival == "greedy" else load_player(rival)
    sides, rng = (ours, theirs)[:: (-1) ** number], np.random.default_rng([number, 1, SEED])
    with attended(game, theirs):
        record = play_game(game, *sides, rng, opening=opening_of(name, number // 2))
    if record.forfeit:
        raise InputError(f"game {number} against {rival} was forfeited: {record.forfeit}")
    return record


def some_games(name: str, sims: int, rival: str, numbers: range) -> list[GameRecord]:
    game = load_game(name)
    settings = Settings(**shipped_record(game)["settings"])
    choose = chooser(game, shipped_network(game), settings, sims)
    return in_step(choose, [partial(one_game, name, rival, number) for number in numbers])


def typical_game(records: list[GameRecord], players: list[str]) -> dict[str, Any]:
    """The game with our median result, and among those the median length."""
    ours = [record.result * (-1) ** number for number, record in enumerate(records)]
    usual = [n for n, result in enumerate(ours) if result == median_high(ours)]
    _, number = median_high((len(records[n].actions), n) for n in usual)
    game = {"actions": list(map(int, records[number].actions)), "result": records[number].result}
    return game | {"players": players[:: (-1) ** number]}


def rate(name: str, sims: int | None, rivals: list[str] | None, games: int, workers: int) -> None:
    record = json.loads(shipped_path(name).with_suffix(".json").read_text()) | {"matches": []}
    sims, rivals = sims or MATCHES[name][0], rivals or MATCHES[name][1]
    start = "varied openings" if name in OPENINGS else "random openings"
    parts = [range(games)[first : first + IN_STEP] for first in range(0, games, IN_STEP)]
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for rival in rivals:
            jobs = [pool.submit(some_games, name, sims, rival, part) for part in parts]
            result = summarise(played := [each for job in jobs for each in job.result()])
            print(f"zero:sims={sims} against {rival}: {result}", flush=True)
            terms = {"sims": sims, "rival": rival, "from": start, "seed": SEED}
            record["matches"].append(terms | {"result": summary(result)})
            if rival == rivals[0]:
                record["game"] = typical_game(played, [f"zero:sims={sims}", rival])
            save(name, record)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    jobs = parser.add_subparsers(required=True)
    shipping, rating = jobs.add_parser("ship"), jobs.add_parser("rate")
    shipping.add_argument("folder")
    shipping.add_argument("command")
    shipping.add_argument(
        "--core-hours", type=float, required=True, help="the run's processor time"
    )
    shipping.set_defaults(job=lambda args: ship(args.folder, args.command, args.core_hours))
    rating.add_argument("game", choices=MATCHES)
    rating.add_argument("--sims", type=int)
    rating.add_argument("--rivals", nargs="+")
    rating.add_argument("--games", type=int, default=GAMES)
    rating.add_argument("--cores", type=int, default=cores())
    rating.set_defaults(job=lambda a: rate(a.game, a.sims, a.rivals, a.games, a.cores))
    args = parser.parse_args()
    args.job(args)
