"""The recipe, and each of its parts."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from playlab import InputError
from playlab.cli import main
from playlab.fast.batch_search.gumbel import VALUE_SCALE, VISIT_OFFSET, value_bonus
from playlab.fast.batch_search.rules import BatchRules
from playlab.fast.batch_search.tree import Refinements
from playlab.games import ConnectFour, Hex, TicTacToe, load_game, position
from playlab.nets import evaluator, load_network, predictor, random_network
from playlab.nets.muon import orthogonalised
from playlab.nets.resnet import keras_model
from playlab.players import zero_player
from playlab.selfplay import Episode, Settings, load_run, recipe, train
from playlab.selfplay.replay import Replay, examples, lambda_returns
from playlab.selfplay.settings import learning_rate_at
from playlab.solve.retrograde import retrograde
from small_games import InPython, random_positions

GAME = TicTacToe()
SMALL = {"filters": 16, "games": 64, "sims": 8, "batch_size": 64, "reuse": 8}


def rng():
    return np.random.default_rng(0)


class Scrambled(InPython):
    """Hex, with outputs that are numbered in no order of the cells."""

    num_actions = 25

    def planes(self, state):
        return Hex(5).planes(state)

    def policy_index(self, state, action):
        return (7 * Hex(5).policy_index(state, action) + 3) % 25


def test_a_local_policy_is_chosen_only_where_cells_own_their_actions():
    assert recipe(Hex(5)).local_policy
    assert not recipe(Scrambled(Hex(5))).local_policy
    assert not recipe(ConnectFour()).local_policy


def test_the_three_games_differ_in_no_setting():
    go, chess, shogi = (recipe(load_game(name)) for name in ("go:9", "chess", "shogi"))
    assert go == chess == shogi
    assert go.local_policy and go.history == 2
    assert recipe(GAME).blocks < go.blocks and recipe(GAME).filters < go.filters


@pytest.mark.parametrize("name", ["go:5", "chess", "shogi"])
def test_a_short_history_is_the_newest_part_of_the_published_planes(name):
    game = load_game(name)
    rules, states = BatchRules(game, history=2), random_positions(game, 6)
    short = rules.after(rules.pack(states), np.full(len(states), -1)).planes
    whole = np.array([game.planes(state) for state in states])
    parts = whole[..., : 2 * rules.step_planes], whole[..., -rules.extra_planes :]
    np.testing.assert_array_equal(short, np.concatenate(parts, axis=-1))


def test_a_network_with_a_short_history_takes_the_published_planes_too():
    game = load_game("go:5")
    rules, states = BatchRules(game, history=2), random_positions(game, 6)
    evaluate = evaluator(random_network(game, rng(), blocks=0, filters=4, history=2))
    short = rules.after(rules.pack(states), np.full(len(states), -1)).planes
    np.testing.assert_equal(evaluate(short), evaluate([game.planes(state) for state in states]))
    with pytest.raises(InputError, match="history"):
        random_network(game, rng(), history=9)


def test_lambda_returns_by_hand():
    assert lambda_returns([9, 0.2, 0.6], 1, 0.5) == pytest.approx([0.5, 0.8, 1])
    assert lambda_returns([9, 0.2, 0.6], -1, 1) == [-1, -1, -1]
    assert lambda_returns([9, 0.2, 0.6], -1, 0) == [0.2, 0.6, -1]


def won_by_x():
    actions = [0, 3, 1, 4, 2]
    return Episode(actions, [np.eye(9, dtype="f4")[a] for a in actions], [0, -0.4, 0.8, -1, 1], 1)


def test_a_value_target_is_for_the_mover():
    values = [example.value for example in examples(GAME, won_by_x(), 0, td_lambda=0.5)]
    assert values == pytest.approx([0.65, -0.9, 1, -1, 1])


def test_foresight_shows_the_marks_that_will_be_added_in_the_orientation_drawn():
    replay = Replay(BatchRules(GAME), Settings(foresight=(2, 99)))
    replay.add([won_by_x()])
    batch = replay.sample(64, rng())
    depth = batch.planes.shape[-1]
    for planes, policy, boards in zip(batch.planes, batch.policy, batch.boards, strict=True):
        ply, soon, last = int(planes[..., :2].sum()), boards[..., :depth], boards[..., depth:]
        if ply < 3:  # Later, the mover has no further turn.
            assert soon[..., 0].ravel().tolist() == policy.clip(0).tolist()
        assert last[..., :2].sum() == [4, 2, 2, 0, 0][ply]


def test_values_are_widened_but_never_narrowed():
    rows = np.array([[-1, 1], [0, 1 / 3], [0, 0.001], [0, 0]])
    bonus = value_bonus(np.zeros(rows.shape), rows, False, 8.0) / (VISIT_OFFSET * VALUE_SCALE)
    assert np.ptp(bonus, axis=1) == pytest.approx([2, 2 / 3, 0.008, 0])


def test_muon_levels_the_singular_values_and_keeps_the_directions():
    matrix = (rng().normal(size=(72, 8)) * np.geomspace(1, 0.02, 8)).astype("f4")
    u, _, v = np.linalg.svd(matrix, full_matrices=False)
    np.testing.assert_allclose(u.T @ np.array(orthogonalised(matrix)) @ v.T, np.eye(8), atol=0.35)


def test_the_rate_warms_up():
    settings = Settings(learning_rate=1, warmup=3, rate_drops=(9,))
    assert [learning_rate_at(step, settings) for step in range(5)] == [0.25, 0.5, 0.75, 1, 1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("recipe") / "run"
    list(train(GAME, iterations=8, settings=recipe(GAME, **SMALL), out=out, workers=1))
    return out


def test_its_policy_learns_to_make_fewer_than_half_the_mistakes(run):
    outcomes, states = retrograde(GAME, GAME.initial()), random_positions(GAME, 200)

    def mistakes(network):
        predict = predictor(GAME, network)
        moves = [GAME.actions(state)[np.argmax(predict(GAME, state)[0])] for state in states]
        after = map(GAME.play, states, moves)
        pairs = zip(states, after, strict=True)
        return sum(outcomes[state].result != outcomes[child].result for state, child in pairs)

    assert mistakes(load_network(run)) < mistakes(load_run(run).network(0)) / 2


def test_its_network_has_two_outputs_and_every_prior_but_plays_with_proofs(run):
    network, state = load_run(run).network(0), position(GAME, "a1 b1 a2 b2")
    assert len(keras_model(network).outputs) == 2
    assert len(predictor(GAME, network)(GAME, state)[0]) == 5
    move = zero_player(0, network=network)(GAME, state, rng())
    assert GAME.action_name(state, move) == "a3"


def test_the_command_uses_it_and_resumes_as_if_unbroken(run, tmp_path, capsys):
    words = ["train", "tic-tac-toe", f"--out={tmp_path}", "--workers=1", "--resume", "--json"]
    assert main([*words, "--iterations=2", *(f"--set={k}={v}" for k, v in SMALL.items())]) == 0
    assert main([*words, "--iterations=1"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["iteration"] == 3
    assert load_run(tmp_path).settings == load_run(run).settings
    np.testing.assert_equal(load_network(tmp_path).weights, load_run(run).network(3).weights)


def test_the_command_starts_a_new_run_from_an_old_ones_network(run, tmp_path, capsys):
    words = ["--workers=1", "--iterations=1", f"--out={tmp_path}", f"--start={run}"]
    assert main(["train", "connect-four", *words]) == 2
    assert "tic-tac-toe" in capsys.readouterr().err
    small = [f"--set={k}={v}" for k, v in SMALL.items()]
    assert main(["train", "tic-tac-toe", *words, *small]) == 0
    assert load_run(tmp_path).settings == load_run(run).settings
    np.testing.assert_equal(load_run(tmp_path).network(0).weights, load_network(run).weights)


def test_foresight_is_refused_for_a_model_of_ones_own(run):
    model, settings = keras_model(load_network(run)), replace(Settings(), foresight=(2,))
    with pytest.raises(InputError, match="foresight is for the library's network"):
        next(train(GAME, iterations=1, model=model, settings=settings))


def test_only_matches_use_soft_priors_and_the_lower_bound(run):
    stored = load_run(run)
    assert stored.network().search == Refinements(fpu=True, proofs=True, soft=True, lcb=True)
    assert stored.settings.refinements == Refinements(fpu=True, proofs=True)
    assert not any(Settings().match_refinements)


def test_a_stored_run_in_version_5_opens_and_goes_on(tmp_path):
    out = shutil.copytree(Path(__file__).parent / "data" / "run-v5", tmp_path / "run")
    network = load_network(out)
    assert network.search == Refinements(fpu=True, proofs=True) and network.architecture.pooling
    assert predictor(GAME, network)(GAME, GAME.initial())[1] == pytest.approx(0.008412, abs=1e-5)
    assert next(train(GAME, iterations=1, out=out, resume=True)).iteration == 2


@pytest.mark.skipif(not find_spec("jax"), reason="JAX is not installed")
def test_it_learns_the_same_on_jax(run, tmp_path):
    words = ["train", "tic-tac-toe", f"--out={tmp_path}", "--workers=1", "--iterations=1"]
    words += [f"--set={k}={v}" for k, v in SMALL.items()]
    environment = os.environ | {"KERAS_BACKEND": "jax"}
    subprocess.run([sys.executable, "-m", "playlab", *words], env=environment, check=True)
    ours, theirs = (load_run(path).curve[0]["policy_loss"] for path in (run, tmp_path))
    assert ours == pytest.approx(theirs, abs=0.1)
