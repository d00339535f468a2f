"""The deep learners, and their run folders."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import gymnasium
import numpy as np
import pytest

from playlab.cli import main
from playlab.errors import InputError
from playlab.rl import make_env
from playlab.rl.deep import evaluate, load_run, train
from playlab.rl.probes import PROBES

STORED = Path(__file__).parent / "data" / "run-v1"
TINY = {"layers": 1, "units": 8, "iteration_steps": 256}
TINY_PPO = TINY | {"horizon": 32}
TINY_DQN = TINY | {"warm_up": 64, "updates": 2, "batch_size": 8, "capacity": 300, "atoms": 5}
COMMAND = ["train", "CartPole-v1", "--algo=ppo", *(f"--set={k}={v}" for k, v in TINY_PPO.items())]


def last(*arguments, **keywords):
    return list(train(*arguments, **keywords))[-1]


def assert_same_run(a, b):
    a, b = load_run(a), load_run(b)
    assert [row | {"seconds": 0} for row in a.curve] == [row | {"seconds": 0} for row in b.curve]
    np.testing.assert_equal(a.agent().weights, b.agent().weights)


@pytest.mark.parametrize("algo", ["dqn", "rainbow"])
@pytest.mark.parametrize("probe", PROBES[-2:], ids=lambda probe: probe.name)
def test_q_values_reach_those_of_dynamic_programming(algo, probe):
    quick = TINY | {"units": 16, "warm_up": 256, "target_steps": 64, "learning_rate": 0.01}
    quick |= {"lowest": -3.0, "highest": 3.0, "atoms": 13, "n_steps": 1, "decay_steps": 1024}
    agent = last(probe.env(), algo, steps=1024, discount=probe.discount, **quick).agent
    assert agent.q_values(probe.observations()) == pytest.approx(probe.q_values(), abs=0.1)


@pytest.mark.parametrize("algo", ["reinforce", "a2c", "a3c", "ppo"])
def test_the_policy_methods_find_the_best_action_and_its_value(algo):
    probe, quick = PROBES[-2], {"horizon": 4, "envs": 4, "learning_rate": 0.02, "value_weight": 0.5}
    steps = 1024
    if algo == "a3c":  # Its threads race, so no seed fixes its jitter. Smaller steps lessen it.
        steps, quick["learning_rate"] = 4096, 0.003
    agent = last(probe.env(), algo, steps=steps, discount=0.5, **TINY, **quick).agent
    assert agent.policy(probe.observations())[1, 1] > 0.9
    assert agent.values(probe.observations()) == pytest.approx([0.5, 1], abs=0.25)


def test_recentring_brings_the_critic_to_its_level_without_gradient_descent():
    still = {"learning_rate": 1e-9, "discount": 0.9}
    agent = last("MountainCar-v0", "ppo", steps=16_384, epochs=1, **still).agent
    assert agent.values([[-0.5, 0]]) == pytest.approx([-10], abs=1.5)


def test_ppo_learns_cartpole():
    """About one run in ten misses, and which one depends on the processor's rounding."""
    agents = (last("CartPole-v1", "ppo", steps=50_000, seed=seed).agent for seed in range(3))
    assert any(fmean(evaluate(agent, episodes=5)) >= 475 for agent in agents)


@pytest.mark.parametrize(
    ("env", "algo", "changes"),
    [
        ("MinAtar/Breakout-v0", "rainbow", TINY_DQN | {"bonus": 0.1}),
        ("CartPole-v1", "ppo", TINY_PPO),
    ],
)
def test_a_resumed_run_is_the_run_that_never_stopped(tmp_path, env, algo, changes):
    last(env, algo, steps=1024, out=tmp_path / "whole", seed=3, **changes)
    last(env, algo, steps=512, out=tmp_path / "parts", seed=3, **changes)
    last(env, algo, steps=512, out=tmp_path / "parts", resume=True)
    assert_same_run(tmp_path / "whole", tmp_path / "parts")
    with pytest.raises(InputError, match="has seed 3, not 4"):
        last(env, algo, steps=1, out=tmp_path / "parts", resume=True, seed=4)
    with pytest.raises(InputError, match="resume"):
        last(env, algo, steps=1, out=tmp_path / "parts")
    assert_same_run(tmp_path / "whole", tmp_path / "parts")


def test_kill_9_then_resume_from_the_command_line(tmp_path, capsys):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    out = tmp_path / "killed"
    command = [sys.executable, "-m", "playlab", *COMMAND, f"--out={out}", "--minutes=2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert [json.loads(process.stdout.readline())["steps"] for _ in "12"] == [256, 512]
        finally:
            process.kill()
    steps = 256 * (len(load_run(out).curve) + 2)
    assert main([*COMMAND[:2], f"--out={out}", "--iterations=2", "--resume", "--json"]) == 0
    line, run = json.loads(capsys.readouterr().out.splitlines()[-1]), load_run(out)
    assert line["steps"] == steps and line["return"] == fmean(evaluate(run.agent(), episodes=20))
    last("CartPole-v1", "ppo", steps=steps, out=tmp_path / "whole", **TINY_PPO)
    assert_same_run(out, tmp_path / "whole")

    logged = EventAccumulator(str(out / "tensorboard")).Reload().Scalars("loss")
    assert [event.step for event in logged] == [row["steps"] for row in run.curve]
    assert [event.value for event in logged] == pytest.approx([row["loss"] for row in run.curve])


def test_nan_stops_the_run_and_keeps_its_last_checkpoint(tmp_path, monkeypatch):
    good = last("CartPole-v1", "ppo", steps=512, out=tmp_path, **TINY_PPO)
    with monkeypatch.context() as patch:
        patch.setattr("playlab.rl.deep.settings.Settings.rate", lambda *_: 1e30)
        with pytest.raises(InputError, match=r"diverged \(the loss is NaN\)"):
            last("CartPole-v1", "ppo", steps=512, out=tmp_path, resume=True)
    np.testing.assert_equal(load_run(tmp_path).agent().weights, good.agent.weights)
    assert last("CartPole-v1", "ppo", steps=1, out=tmp_path, resume=True).iteration == 3


def test_nan_from_the_environment_is_blamed_on_it():
    env = gymnasium.wrappers.TransformReward(make_env("CartPole-v1"), lambda _: np.nan)
    with pytest.raises(InputError, match="gave a reward of nan"):
        last(env, "ppo", steps=1, **TINY)
    env = gymnasium.wrappers.TransformObservation(env.env, lambda x: x * np.nan, None)
    with pytest.raises(InputError, match="gave an observation that is NaN"):
        last(env, "ppo", steps=1, **TINY)


def test_a_run_that_has_lost_its_checkpoints_is_not_written_over(tmp_path):
    list(train("CartPole-v1", "dqn", steps=128, out=tmp_path, iteration_steps=64))
    shutil.rmtree(tmp_path / "checkpoints")
    with pytest.raises(InputError, match="lost its checkpoints"):
        next(train("CartPole-v1", "dqn", steps=64, out=tmp_path, resume=True))


def test_a_run_of_format_1_opens_and_goes_on(tmp_path):
    run = load_run(shutil.copytree(STORED, tmp_path / "run"))
    assert (run.env, run.algo, run.seed) == ("CartPole-v1", "rainbow", 1)
    assert run.settings == replace(run.settings, **TINY_DQN) and run.curve[-1]["steps"] == 256
    stored = json.loads((STORED.parent / "run-v1-values.json").read_text())
    assert run.agent().q_values(np.eye(4)) == pytest.approx(np.array(stored), abs=1e-3)
    assert last(run.env, run.algo, steps=256, out=run.path, resume=True).steps == 512
    assert load_run(run.path).curve[0] == run.curve[0]


def test_format_1_gives_each_weight_its_own_part_of_the_optimisers_state(tmp_path):
    """A round in the warm-up learns nothing, so the next checkpoint must hold the old state."""
    path = shutil.copytree(STORED, tmp_path / "run")
    about = json.loads((path / "run.json").read_text())
    about["settings"]["warm_up"] = 1000
    (path / "run.json").write_text(json.dumps(about))
    last("CartPole-v1", "rainbow", steps=1, out=path, resume=True)
    old, new = (np.load(path / "checkpoints" / f"00000{n}.npz") for n in (1, 2))
    names = [name for name in old if ".kernel" in name or ".bias" in name]
    pairs = {"adam.mean": "adam.momentum", "adam.square": "adam.velocity", "target": "target"}
    for vector, prefix in pairs.items():
        assert (old[vector] == np.hstack([new[f"{prefix}.{n}"].ravel() for n in names])).all()
    assert new["adam.steps"] == old["adam.count"] > 0


def test_a_run_of_format_2_opens_and_goes_on(tmp_path):
    run = load_run(shutil.copytree(STORED.with_name("run-v2"), tmp_path / "run"))
    stored = json.loads((STORED.parent / "run-v2-values.json").read_text())
    assert run.agent().q_values(np.eye(4)) == pytest.approx(np.array(stored), abs=1e-3)
    assert last(run.env, run.algo, steps=256, out=run.path, resume=True).steps == 512


def test_two_runs_of_one_experiment_at_once_do_not_disturb_each_other():
    def runs():
        return (train("CartPole-v1", "ppo", steps=768, seed=s, **TINY_PPO) for s in (0, 1))

    apart = [list(run)[-1] for run in runs()]
    for one, other in zip(apart, list(zip(*runs(), strict=True))[-1], strict=True):
        np.testing.assert_equal(one.agent.weights, other.agent.weights)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["CartPole-v1", "--steps=9"], "add --algo"),
        (["CartPole-v1", "--algo=dqn"], "how long"),
        (["Pendulum-v1", "--algo=dqn", "--steps=9"], "are a Box"),
        (["CartPole-v1", "--algo=dqn", "--steps=9", "--workers=2"], "no --workers"),
        (["CartPole-v1", "--algo=dqn", "--steps=9", "--set=epsilon=lots"], "epsilon"),
    ],
)
def test_the_command_names_what_is_wrong_and_leaves_no_folder(tmp_path, capsys, arguments, words):
    assert main(["train", *arguments, f"--out={tmp_path / 'run'}"]) == 2
    assert words in capsys.readouterr().err and not (tmp_path / "run").exists()
