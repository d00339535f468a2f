"""The benchmarks' grading and cache of solved positions, on made-up test sets."""

import json
from importlib.util import module_from_spec, spec_from_file_location

import numpy as np
import pytest

from playlab import InputError
from playlab.arena import mistakes
from playlab.games import ConnectFour
from playlab.selfplay.starts import random_line
from playlab.solve import move_values, solve


@pytest.fixture
def pons(checkout, tmp_path):
    spec = spec_from_file_location("pons", checkout / "benchmarks" / "pons.py")
    spec.loader.exec_module(module := module_from_spec(spec))
    module.REFERENCE, module.CACHE, module.TABLE_MEGABYTES = tmp_path, tmp_path / "cache", 8
    (tmp_path / "Test_A").write_text("44335 -18\n27374 -18\n")
    return module


def scores(pons):
    return [record["score"] for record in pons.solved("A")]


def test_a_run_cut_short_goes_on_from_where_it_was(pons):
    assert scores(pons) == [-18, -18]
    path = pons.CACHE / "A.jsonl"
    path.write_text(torn := path.read_text()[:-20])
    assert scores(pons) == [-18, -18]
    assert [json.loads(path.read_text().removeprefix(torn))["moves"]] == ["27374"]


def test_a_version_1_cache_is_read_and_a_newer_one_refused(pons):
    pons.CACHE.mkdir()
    line = '{"version": 1, "moves": "44335", "score": 7, "values": {"0": -1}}'
    (pons.CACHE / "A.jsonl").write_text(line)
    assert scores(pons) == [7, -18]
    (pons.CACHE / "A.jsonl").write_text(line.replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="newer version"):
        scores(pons)


def test_solving_only_the_chosen_move_finds_the_mistakes_that_solving_all_does(pons):
    game, rng, lines, states = ConnectFour(), np.random.default_rng(0), [], []
    while len(states) < 150:
        actions, line, _ = random_line(game, 26, rng)
        if len(actions) == 26:
            states.append(line[-1])
            lines.append(f"{''.join(str(a + 1) for a in actions)} {solve(game, line[-1]).score}")
    (pons.REFERENCE / "Test_A").write_text("\n".join(lines))
    values = [move_values(game, state) for state in states]
    assert {max(each.values()) for each in values} == {-1, 0, 1}
    for turn in range(4):
        moves = [list(each)[turn % len(each)] for each in values]
        assert pons.mistakes_in("A", lambda _, moves=moves: moves) == mistakes(values, moves)
