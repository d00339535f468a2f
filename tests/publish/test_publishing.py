"""What `playlab publish` refuses, which files it takes and writes, and the Python of its page."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import readers_games
from playlab import InputError
from playlab.arena.thinking import Limits
from playlab.cli import main
from playlab.course.publish import rehearsal, table
from playlab.course.publish.folder import LIST, own_files, write_site
from playlab.course.publish.guided import GuidedSearch
from playlab.course.publish.opponents import opponent_for
from playlab.course.publish.own_files import files_read, needed
from playlab.games import ConnectFour, load_game, position
from playlab.nets import predictor, shipped_network
from playlab.search import puct, puct_move
from playlab.viz.core.lines import Lines

TESTS = Path(readers_games.__file__).parent
HEAP, COIN = f"{TESTS}/readers_games.py:Heap", f"{TESTS}/small_games.py:CallTheCoin"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LIST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def finished(steps, graphs=()):
    """Run a generator of the page's, with ONNX Runtime in the place of onnxruntime-web."""
    sessions, outputs = {name: onnxruntime.InferenceSession(graphs[name]) for name in graphs}, None
    try:
        while True:
            name, shape, data = steps.send(outputs)
            planes = np.frombuffer(data, np.float32).reshape(shape)
            feed = {sessions[name].get_inputs()[0].name: planes}
            outputs = [output.ravel() for output in sessions[name].run(None, feed)]
    except StopIteration as end:
        return end.value


def answer(game, player, line, **request):
    request |= {"recipe": {"game": game, "player": player}, "line": line}
    return json.loads(finished(table.answer(json.dumps(request))))


@pytest.mark.parametrize(
    ("game", "player", "cause"),
    [
        (HEAP, "uci:stockfish", "outside engine"),
        (HEAP, "muzero", "a page cannot play 'muzero'"),
        (HEAP, "mcts:threads=2", "one thread"),
        (HEAP, "mcts:sims=-1", "sims must be"),
        (HEAP, "zero", "no network is shipped for Heap"),
        (HEAP, f"zero:path={TESTS}/selfplay/data/network-v2.npz", "was trained for"),
        (HEAP, "alphago:mix=0.5", "rollouts"),
        (COIN, "mcts", "chance moves"),
        ("kuhn-poker", "random", "hidden"),
        ("connect-four", "perfect", "6,000 states at most"),
    ],
)
def test_what_a_page_cannot_play_is_refused_in_one_line(game, player, cause, tmp_path, capsys):
    assert main(["publish", game, player, "--out", str(tmp_path / "site")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_a_folder_in_use_is_refused(tmp_path, capsys):
    write(tmp_path, {"index.html": "mine"})
    assert main(["publish", HEAP, "random", "--out", str(tmp_path)]) == 2
    assert "did not write" in capsys.readouterr().err
    assert contents(tmp_path) == {"index.html": "mine"}


def test_publishing_again_replaces_only_the_last_sites_files(tmp_path):
    out = write(tmp_path / "out", {".git/HEAD": "main"})
    write_site(write(tmp_path / "one", {"index.html": "1", "python/old": "1"}), out)
    write(out, {"CNAME": "mine"})
    write_site(write(tmp_path / "two", {"index.html": "2", "python/new": "2"}), out)
    kept = {".git/HEAD": "main", "CNAME": "mine", "index.html": "2", "python/new": "2"}
    assert contents(out) == kept
    with pytest.raises(InputError, match="CNAME is in the way"):
        write_site(write(tmp_path / "three", {"index.html": "3", "CNAME": "3"}), out)
    assert contents(out) == kept
    write(out, {"index.html": "edited"})
    with pytest.raises(InputError, match=r"index\.html is not as"):
        own_files(out)


def test_the_files_that_a_game_needs_are_found(tmp_path):
    source = """
import importlib, pathlib, numpy
import parts.rules
importlib.import_module("by_name_only")
pathlib.Path(__file__).with_name(".token").read_text()
SIZE = numpy.loadtxt(pathlib.Path(__file__).with_name("size.txt"))
from readers_games import Heap
def later():
    import seldom
if __name__ == "__main__":
    import training
"""
    wanted = {"game.py": source, "size.txt": "7", "seldom.py": "", "by_name_only.py": ""}
    wanted |= {"parts/__init__.py": "", "parts/rules.py": "def f():\n    from . import rare"}
    wanted |= {"parts/rare.py": ""}
    write(tmp_path, wanted | {"training.py": "", ".token": "", "notes.txt": "", "parts/x.py": ""})
    with files_read() as readings:
        load_game(f"{tmp_path}/game.py:Heap")
        (tmp_path / "notes.txt").read_text()  # Not by the game.
    assert needed(tmp_path / "game.py", readings) == {tmp_path / name for name in wanted}


@pytest.mark.parametrize(
    ("spec", "limit", "top"),
    [("zero", "sims", 600), ("mcts:sims=50", "sims", 50), ("alphabeta:depth=8", "depth", 8)],
)
def test_the_strengths_rise_to_the_player_as_it_was_given(spec, limit, top):
    levels = opponent_for("connect-four", spec).levels
    assert len({level["label"] for level in levels}) == len(levels) >= 4
    assert all(a[limit] <= b[limit] and a["seconds"] <= b["seconds"] for a, b in pairwise(levels))
    assert levels[-1][limit] == top


def test_the_pages_search_is_puct():
    game, graphs = ConnectFour(), opponent_for("connect-four", "zero").graphs
    search = GuidedSearch(game, "zero", np.random.default_rng(0))
    predict = predictor(game, shipped_network(game))
    for moves in ("", "445", "44553", "445533"):
        state = position(game, moves)
        thought, _ = finished(search.think(state, Limits(nodes=60), (0, 0)), graphs)
        root = puct(game, state, 60, predict)
        best = next(child for child in root.children if child.action == puct_move(root))
        assert (thought.action, thought.nodes) == (best.action, 60)
        assert thought.value == pytest.approx(best.total / best.visits, abs=1e-4)
    late, _ = finished(search.think(state, Limits(deadline=0, nodes=60), (0, 0)), graphs)
    assert late.nodes == 0


@pytest.mark.parametrize(("moves", "passes"), [("C3 A1", False), ("C3 A1 C4", True)])
def test_the_page_does_not_pass_if_a_second_pass_would_beat_it(moves, passes):
    game = load_game("go:5")
    state, search = position(game, moves), GuidedSearch(game, "zero", np.random.default_rng(0))

    def loves_to_pass(game, state):
        yield from ()
        return 9.0 * (np.array(game.actions(state)) == 25), 0.0

    search.ask = loves_to_pass
    thought, _ = finished(search.think(state, Limits(nodes=1), (0, 0)), {})
    assert (game.action_name(state, thought.action) == "pass") == passes


def test_the_dice_are_rolled_by_their_chances():
    asked = {"reply": True, "level": {"seconds": 1}}
    tosses = [answer(COIN, "random", [1], **asked)["position"] for _ in range(200)]
    assert 150 < sum(toss["result"] == 1 for toss in tosses) < 200


def test_a_fault_in_the_page_is_one_line_that_names_the_readers_own(tmp_path):
    write(tmp_path, {"bot.py": "def bot(game, state, rng):\n    return 1 / 0"})
    said = answer(HEAP, f"{tmp_path}/bot.py:bot", [], reply=True, level={"seconds": 1})
    assert said == {"error": "ZeroDivisionError: division by zero (line 2, in bot: return 1 / 0)"}


def test_a_page_that_would_play_another_game_is_refused(monkeypatch, tmp_path):
    def larger_heap(_fetched, _folder, requests):
        return [answer(f"{tmp_path}/other.py:game", "random", r["line"]) for r in requests]

    write(tmp_path, {"other.py": "from readers_games import Heap\ngame = Heap(9)"})
    monkeypatch.setattr(rehearsal, "_ask", larger_heap)
    game = load_game(HEAP)
    with pytest.raises(InputError, match="goes differently in a web page after the moves 2 2 2:"):
        rehearsal.rehearse(tmp_path, tmp_path, {}, Lines(game, game.initial()), (2, 2, 2, 1), None)


def test_the_pages_adaptive_player_keeps_its_level_from_game_to_game():
    opponent = opponent_for("tic-tac-toe", "adaptive:level=9,style=quiet")
    asked = {"game": "tic-tac-toe", "player": opponent.player, "level": opponent.levels[0]}
    assert opponent.title == "Adaptive, quiet"
    position = answer(line=[1], reply=True, **asked)["position"]
    while position["turn"] is not None:  # Edges before corners, which loses.
        free = map(int, position["board"]["names"])
        line = [*position["id"], max(free, key=lambda cell: (cell % 2, cell))]
        position = answer(line=line, reply=True, **asked)["position"]
    assert position["result"] == -1
    words = answer(line=[4], reply=True, **asked)["position"]["thought"]["words"]
    assert words.startswith("Its level is now 7.0")
