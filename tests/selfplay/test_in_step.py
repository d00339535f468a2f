"""The benchmarks' matches in step must be the matches that the `zero` player would play."""

import runpy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from playlab.arena import play_game
from playlab.fast.batch_search.tree import Refinements
from playlab.games import ConnectFour
from playlab.nets import shipped_network
from playlab.players import random_player, zero_player
from playlab.selfplay import Settings

GAME = ConnectFour()


@pytest.fixture
def script(checkout):
    return runpy.run_path(str(checkout / "benchmarks" / "in_step.py"))


def against_random(number, ours):
    sides = (ours, random_player)[:: (-1) ** number]
    return play_game(GAME, *sides, np.random.default_rng(number))


def test_the_games_are_those_of_the_zero_player(script):
    network = replace(shipped_network(GAME), search=Refinements(True, True, True, True))
    games = [partial(against_random, number) for number in range(6)]
    together = script["in_step"](script["chooser"](GAME, network, Settings(), 20), games)
    alone = [game(zero_player(20, network=network)) for game in games]
    assert [each.actions for each in together] == [each.actions for each in alone]
    assert len({len(each.actions) for each in together}) > 1


def test_a_game_that_fails_does_not_leave_the_others_waiting(script):
    def broken(ours):
        ours(GAME, GAME.initial(), None)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        script["in_step"](
            lambda states: [GAME.actions(state)[0] for state in states],
            [partial(against_random, 0), broken, partial(against_random, 1)],
        )
