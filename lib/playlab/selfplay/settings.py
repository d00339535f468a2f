"""The settings of a self-play run."""

from dataclasses import dataclass, fields
from math import sqrt

from playlab.errors import InputError, require_count, require_number
from playlab.fast.batch_search.tree import Refinements
from playlab.nets.network import require_design


@dataclass(frozen=True, kw_only=True)
class Settings:
    """As it stands, plain AlphaZero for a small board. `recipe(game)` gives better settings.

    A run resumes with its own. One that was stored before a setting existed has its default.
    """

    # The network.
    blocks: int = 3
    filters: int = 32
    circular: bool = False  # For a board whose rows form a ring.
    shortcuts: bool = True  # Without them, the tower is a plain stack of layers.
    shared: bool = True  # If not, the policy and the value have a tower each.
    local_policy: bool = False  # Each cell gives the logits of its own actions.
    policy_filters: int = 8
    value_filters: int = 8
    value_units: int = 64
    batch_norm: bool = True
    pooling: bool = False  # The value head sees each filter's mean and maximum over the board.
    history: int = 0  # If set, it looks at only so many of the positions in the planes.

    # Self-play.
    games: int = 384  # An iteration; the first few play fewer, since their games teach little.
    sims: int = 64
    gumbel: bool = False  # Gumbel root search, in place of root noise and temperature.
    stretch: bool = False  # It then acts on the order of the values, however close they are.
    magnify: float = 1.0  # Or it widens values that are close, by this factor at most.
    fpu: bool = False  # First-play urgency: an untried move is worth about what its parent is.
    proofs: bool = False  # The search backs up the wins and losses that the rules prove.
    c: float = 1.5
    noise_alpha: float = 1.0
    noise_weight: float = 0.25
    temperature: float = 1.0
    temperature_plies: int = 6  # Later moves are the search's best.
    opening_plies: int = 20  # A game starts with from none to this many random moves.
    late_starts: float = 0.0  # The share that start instead just before a random game was won.
    won_starts: float = 0.0  # The share that start instead where the solver says the mover can win,
    won_after: int = 0  # once this many iterations are over.
    max_plies: int = 500  # A game cut off here is scored by the search's last value.

    # Saving time.
    cache: bool = True
    int8: bool = False  # On a CPU, self-play runs the convolutions in int8.
    quick_sims: int = 0  # If set, most moves get only so many simulations, and teach nothing;
    full_share: float = 0.25  # all but this share of them.
    resign: bool = False
    audit_share: float = 0.1  # The games that are played out regardless,
    resign_errors: float = 0.05  # to keep the mistaken resignations below this share.

    # The gate. If it has games, a new network must score above gate_score to do the playing.
    gate_games: int = 0
    gate_score: float = 0.55

    # Learning.
    window: int = 100_000  # The most positions to learn from; never more than the newer half.
    symmetries: bool = True
    search_value_weight: float = 0.5  # The value target's share that is not the game's result.
    td_lambda: float = 1.0  # Below 1, the later searches' values stand in for the result.
    foresight: tuple[int, ...] = ()  # A further head learns the board so many plies later.
    reuse: float = 4.0  # Examples drawn for each new position.
    batch_size: int = 128
    learning_rate: float = 0.007
    warmup: int = 0  # Steps over which the rate rises from 0.
    rate_drops: tuple[int, ...] = ()  # If set, the rate is constant but for a tenfold drop at each.
    weight_decay: float = 0.05
    momentum: float = 0.0  # If set, the optimiser is SGD, and weight_decay multiplies an L2 loss.
    muon: bool = False  # Muon takes the place of AdamW for the convolutions.
    averaging: float = 0.0  # The network that plays is an average over this share of the steps.
    bfloat16: bool = False  # Learn in 16 bits, on a CPU that has them.

    def __post_init__(self) -> None:
        for name in ("games", "sims", "max_plies", "batch_size"):
            require_count(name, getattr(self, name), 1, 100_000)
        require_count("window", self.window, 1)
        require_design(self)
        for name in ("temperature_plies", "opening_plies", "won_after", "quick_sims", "gate_games"):
            require_count(name, getattr(self, name), 0, 100_000)
        require_count("warmup", self.warmup)
        require_number("magnify", self.magnify, 1)
        for name in ("td_lambda", "averaging"):
            require_number(name, getattr(self, name), 0, 1)
        for name in ("c", "temperature", "weight_decay"):
            require_number(name, getattr(self, name))
        for name in ("noise_alpha", "reuse", "learning_rate"):
            require_number(name, getattr(self, name), 1e-9)
        for name in ("noise_weight", "search_value_weight", "won_starts", "full_share"):
            require_number(name, getattr(self, name), 0, 1)
        for name in ("late_starts", "audit_share", "resign_errors", "gate_score", "momentum"):
            require_number(name, getattr(self, name), 0, 1)
        for name, unit in {"rate_drops": "steps", "foresight": "plies"}.items():
            if not isinstance(counts := getattr(self, name), tuple | list):
                raise InputError(f"{name} must be a list of {unit}, not {counts!r:.40}")
            for count in counts:
                require_count(f"each of {name}", count)
            object.__setattr__(self, name, tuple(counts))
        for name in (each.name for each in fields(self) if each.type is bool):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}")

    @property
    def refinements(self) -> Refinements:
        """Those of self-play's search."""
        return Refinements(self.fpu, self.proofs)

    @property
    def match_refinements(self) -> Refinements:
        """Those that its network plays with. Gumbel's targets are too sharp for a long PUCT."""
        return self.refinements._replace(soft=self.gumbel, lcb=self.gumbel)


def games_in(iteration: int, settings: Settings) -> int:
    """How many games an iteration plays; the first is iteration 1."""
    return min(settings.games, 32 * iteration)


def learning_rate_at(step: int, settings: Settings) -> float:
    """The rate falls with the steps taken, never with the clock, so that a run can be repeated."""
    rate = settings.learning_rate * min(1, (step + 1) / (settings.warmup + 1))
    if settings.rate_drops:
        return rate / 10 ** sum(step >= drop for drop in settings.rate_drops)
    return rate / sqrt(1 + step / 500)
