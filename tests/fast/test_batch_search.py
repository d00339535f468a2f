"""The batched searches, against the readable PUCT and against the truth."""

from functools import partial

import numpy as np
import pytest

from playlab import InputError
from playlab.fast.batch_search import search_batch
from playlab.fast.batch_search.gumbel import batched_gumbel, halving_schedule
from playlab.fast.batch_search.puct import batched_puct
from playlab.fast.batch_search.rules import BatchRules
from playlab.fast.batch_search.tree import Refinements
from playlab.games import ConnectFour, Go, Hex, MuTorere, TicTacToe, position
from playlab.search import puct, puct_move, softmax, with_noise
from playlab.search.sharper import sharper_puct, softened, winning_moves
from playlab.solve.retrograde import retrograde
from small_games import Again, CallTheCoin, InPython, random_positions


class PlainAgain(InPython):
    """A plain-Python game with extra turns."""

    num_actions = 3

    def planes(self, state):
        return np.array([[[state[1] / 10, state[1] % 4]]], np.float32)


def made_up_network(rules, scale=1.0):
    """Arbitrary logits and values, the same for a position whatever batch it comes in."""
    size = (int(np.prod(rules.planes_shape)), rules.num_actions + 1)
    weights = np.random.default_rng(0).normal(size=size)

    def evaluate(planes):
        out = np.sin([row.ravel() @ weights for row in planes])
        return scale * out[:, 1:], out[:, 0] / 2

    return evaluate


def clueless(rules):
    return lambda planes: (np.zeros((len(planes), rules.num_actions)), np.zeros(len(planes)))


def gumbel(expand, states, sims):
    return batched_gumbel(expand, states, sims, np.random.default_rng(0))


def run(search, game, states, sims, network=made_up_network):
    rules = BatchRules(game)
    return search(rules.expander(network(rules)), rules.pack(states), sims)


def made_up_predictor(game):
    evaluate = made_up_network(BatchRules(game))

    def predict(game, state):
        logits, values = evaluate(game.planes(state)[None])
        index = getattr(game, "policy_index", lambda _, action: action)
        return softmax([logits[0, index(state, a)] for a in game.actions(state)]), values[0]

    return predict


each_game = pytest.mark.parametrize(
    "game",
    [TicTacToe(), ConnectFour(), Hex(4), Hex(5), MuTorere(limit=None), PlainAgain(Again())],
    ids=lambda game: type(game).__name__,
)


@each_game
@pytest.mark.parametrize("for_a_match", [False, True])
def test_every_sharper_tree_equals_the_readable_one(game, for_a_match):
    rules, states = BatchRules(game), random_positions(game, 30)
    expand = rules.expander(made_up_network(rules), proofs=True)
    using = Refinements(fpu=True, proofs=True, soft=for_a_match, lcb=for_a_match)
    found = batched_puct(expand, rules.pack(states), 60, using=using, can_win=rules.can_win)
    predict = softened(made_up_predictor(game)) if for_a_match else made_up_predictor(game)
    for i, state in enumerate(states):
        move, root = sharper_puct(game, state, 60, predict, lcb=for_a_match)
        assert found.best[i] == move
        if not winning_moves(game, state, game.result):
            visits = (60 * found.policy[i, : found.counts[i]]).round()
            assert visits.tolist() == [child.visits for child in root.children]


@pytest.mark.parametrize("sims", [2, 8, 100])
def test_a_network_that_feels_safe_does_not_pass_into_a_lost_count(sims):
    """White has the komi, and would win by passing too. The network never thinks of that."""
    game = Go(5)
    state = position(game, "C3 A1")

    def smug(planes):
        logits = np.zeros((len(planes), game.num_actions))
        is_root = (planes == game.planes(state)).all(axis=(1, 2, 3))
        logits[:, -1] = np.where(is_root, 9, -30)
        return logits, np.zeros(len(planes))

    rules, using = BatchRules(game), Refinements(fpu=True, proofs=True)
    search = partial(batched_puct, rules.expander(smug, proofs=True), rules.pack([state]), sims)
    assert game.action_name(state, search(using=using).best[0]) == "pass"
    assert game.action_name(state, search(using=using, can_win=rules.can_win).best[0]) != "pass"


def test_the_lower_confidence_bound_can_prefer_a_move_with_fewer_visits():
    game = ConnectFour()
    rules, states = BatchRules(game), random_positions(game, 100)
    expand = rules.expander(made_up_network(rules, scale=3))
    by_visits, by_bound = (
        batched_puct(expand, rules.pack(states), 60, using=Refinements(lcb=lcb))
        for lcb in (False, True)
    )
    assert np.array_equal(by_visits.policy, by_bound.policy)
    differ = by_visits.best != by_bound.best
    assert differ.any() and (by_bound.values > by_visits.values)[differ].all()


def test_proofs_play_tic_tac_toe_perfectly_from_the_third_move_with_no_knowledge():
    game = TicTacToe()
    rules, outcomes = BatchRules(game), retrograde(game, game.initial())
    states = [s for s in random_positions(game, 100) if len(game.actions(s)) < 8]
    expand = rules.expander(clueless(rules), proofs=True)
    found = batched_puct(expand, rules.pack(states), 400, using=Refinements(proofs=True))
    for state, move in zip(states, found.best.tolist(), strict=True):
        assert outcomes[game.play(state, move)].result == outcomes[state].result


@each_game
def test_every_tree_equals_the_readable_one(game):
    predict, states = made_up_predictor(game), random_positions(game, 12)
    found = run(batched_puct, game, states, 60)
    for i, state in enumerate(states):
        root, count = puct(game, state, 60, predict), found.counts[i]
        assert found.actions[i, :count].tolist() == [child.action for child in root.children]
        assert (60 * found.policy[i, :count]).round().tolist() == [c.visits for c in root.children]
        assert found.best[i] == puct_move(root)
        (best,) = [child for child in root.children if child.action == puct_move(root)]
        assert found.values[i] == pytest.approx(best.total / best.visits, abs=1e-6)  # 32 bits.


@pytest.mark.parametrize("search", [batched_puct, gumbel])
class TestEitherSearch:
    def test_wins_and_blocks_for_both_sides(self, search):
        game = ConnectFour()
        states = [position(game, moves) for moves in ("171717", "2717171", "17171", "271717")]
        found = run(search, game, states, 300, clueless)
        assert found.best.tolist() == found.policy.argmax(axis=1).tolist() == [0, 6, 0, 6]
        assert (found.values[:2] > 0.5).all()

    @pytest.mark.parametrize("sims", [0, 1, 7])
    @pytest.mark.parametrize("scale", [1, 10_000])
    def test_small_budgets_and_huge_logits_give_legal_policies(self, search, sims, scale):
        game = Hex(5)
        states = random_positions(game, 20)
        found = run(search, game, states, sims, partial(made_up_network, scale=scale))
        for i, state in enumerate(states):
            assert found.best[i] in game.actions(state)
            assert found.policy[i, : found.counts[i]].sum() == pytest.approx(1)
        assert found.policy.min() >= 0 and np.abs(found.values).max() <= 1

    def test_refusals(self, search):
        game = TicTacToe()
        with pytest.raises(InputError, match="NaN"):
            run(search, game, [game.initial()], 5, partial(made_up_network, scale=np.nan))
        with pytest.raises(InputError, match="game is over"):
            run(search, game, [position(game, "a1 a2 b1 b2 c1")], 5)
        for sims in (-1, 10**9):
            with pytest.raises(InputError, match="sims"):
                run(search, game, [game.initial()], sims)


def test_a_result_is_backed_up_through_2000_plies():
    game = PlainAgain(Again(2001, free=0))  # One move a turn; the first player takes the last.
    found = run(batched_puct, game, [game.initial()], 3000, clueless)
    assert found.values[0] == pytest.approx(1000 / 3000)


def test_noise_changes_the_roots_priors_by_its_weight():
    game = ConnectFour()
    noisy = partial(batched_puct, noise=partial(with_noise, rng=np.random.default_rng(0)))
    priors = run(noisy, game, [position(game, "444444")] * 50, 0, clueless).policy
    assert priors.sum(axis=1) == pytest.approx(1)
    assert priors[:, :6].min() >= 0.75 / 6 and priors[:, :6].std() > 0.02
    assert not priors[:, 6].any()


def test_halving_gives_each_round_an_equal_share():
    assert halving_schedule(4, 16) == [0] * 4 + [1] * 4 + [2, 2, 3, 3, 4, 4, 5, 5]
    assert halving_schedule(1, 3) == [0, 1, 2]


def test_with_no_simulations_gumbel_samples_the_priors():
    game = TicTacToe()
    found = run(gumbel, game, [game.initial()] * 4000, 0)
    assert np.bincount(found.best) / 4000 == pytest.approx(found.policy[0], abs=0.025)


def test_games_that_a_network_cannot_play_are_named():
    with pytest.raises(InputError, match="chance"):
        BatchRules(CallTheCoin())
    with pytest.raises(InputError, match="num_actions and planes"):
        BatchRules(InPython(Again()))
    game = PlainAgain(Again())
    game.num_actions = 2
    with pytest.raises(InputError, match="from 0 to 1"):
        run(batched_puct, game, [game.initial()], 1)


@pytest.mark.parametrize("game", [Hex(4), PlainAgain(Again())], ids=["transposed", "plain"])
def test_search_batch_gives_each_state_what_the_readable_search_finds(game):
    evaluate = made_up_network(BatchRules(game))
    place = getattr(game, "policy_index", lambda state, action: action)

    def predict(game, state):
        logits, values = evaluate(game.planes(state)[None])
        return softmax(logits[0, [place(state, a) for a in game.actions(state)]]), values[0]

    states = [s for s in random_positions(game, 8) if game.actions(s)]
    for state, found in zip(states, search_batch(game, states, 12, evaluate, c=0.7), strict=True):
        root = puct(game, state, 12, predict, c=0.7)
        best = next(child for child in root.children if child.action == puct_move(root))
        assert found.actions.tolist() == list(game.actions(state))
        assert found.outputs.tolist() == [place(state, a) for a in game.actions(state)]
        assert found.policy == pytest.approx([child.visits / 12 for child in root.children])
        assert found.value == pytest.approx(best.total / best.visits, abs=1e-5)


def test_search_batch_takes_noise_and_refuses_what_it_cannot_search():
    game = TicTacToe()
    evaluate, start = clueless(BatchRules(game)), [game.initial()]
    (found,) = search_batch(game, start, 5, evaluate, noise=lambda priors: np.eye(9)[7])
    assert found.policy[7] == 1
    assert search_batch(game, [], 5, evaluate) == []
    with pytest.raises(InputError, match=r"logits of shape \(1, 9\)"):
        search_batch(game, start, 5, lambda planes: (np.zeros((1, 3)), np.zeros(1)))
    with pytest.raises(InputError, match="must be a function"):
        search_batch(game, start, 5, None)
    with pytest.raises(InputError, match="the game is over"):
        search_batch(game, [position(game, "a1 b1 a2 b2 a3")], 5, evaluate)
