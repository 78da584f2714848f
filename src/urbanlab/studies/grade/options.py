"""The options of `grade`, checked. `urbanlab.grade` explains them and holds their defaults."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown
from urbanlab.methods.ranking.closeness import METHODS, RATIOS
from urbanlab.studies.scaled import ScalingOptions

ORDERS = ("miv_grnn", "miv_bp", "classic_grnn", "classic_bp", "weight", "forward")
_CHOICES = {"method": (*METHODS, RATIOS), "rank_doubt": ("all", "weights"), "screen_by": ORDERS}
_WHOLE = {
    "seed": (0, math.inf),
    "weakest": (1, math.inf),
    "rank_draws": (1, 100_000),
    "pnn_rows": (2, 100_000),
    "stability_sets": (1, math.inf),
    "stability_draws": (100, 10_000_000),
}
_SHARES = {
    "rank_level": (0, 1),
    "weight_spread": (0, 1),
    "drop_chance": (0, 1),
    "confidence": (0.5, 1),
    "screening_target": (0, 1),
}


@dataclass(frozen=True)
class GradeOptions(ScalingOptions):
    method: str
    cuts: Sequence[float] | None
    weakest: int
    rank_doubt: str
    rank_draws: int
    rank_level: float
    weight_spread: float
    drop_chance: float
    confidence: float
    pnn_rows: int
    pnn_sigma: float | None
    pnn_unit_length: bool
    screening: bool
    screen_by: str
    screening_target: float
    stability: bool
    stability_sets: int
    stability_draws: int
    seed: int

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (low, high) in (_WHOLE | _SHARES).items():
            check_number(name, getattr(self, name), low, high, whole=name in _WHOLE)
        if self.pnn_sigma is not None:
            check_number("pnn_sigma", self.pnn_sigma, 1e-6)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(name, getattr(self, name), choices)
        if self.cuts is None:
            return
        listed = isinstance(self.cuts, Sequence) and all(isinstance(cut, int | float) for cut in self.cuts)
        if not (listed and self.cuts and all(high > low for high, low in pairwise([1, *self.cuts, 0]))):
            raise UserError(f"cuts must fall between 1 and 0, as in cuts=[0.6,0.4], not {self.cuts}.")
