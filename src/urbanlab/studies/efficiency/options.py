"""The choices behind a study of efficiency."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from urbanlab.core.checks import check_number
from urbanlab.core.errors import UserError, unknown
from urbanlab.methods.frontier.programs import Method, Model
from urbanlab.tables.indicators.places import Places
from urbanlab.tables.indicators.production import Production

RETURNS = ("constant", "variable")
_CHOICES = {
    "method": get_args(Method),
    "frontier": ("period", "global"),
    "returns": RETURNS,
    "orientation": ("input", "output"),
}
_USUAL_ORIENTATION = {"radial": "input", "directional": "output"}
_FEWEST_DRAWS, _MOST_DRAWS = 100, 100_000


@dataclass(frozen=True)
class EfficiencyOptions(Production):
    """`urbanlab.efficiency` says what each means."""

    method: Method | None
    frontier: str
    returns: str
    orientation: str | None
    same_places: bool
    bootstrap: int
    coverage: float
    seed: int

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, known in _CHOICES.items():
            value = getattr(self, name)
            if value not in known and (value is not None or name in ("frontier", "returns")):
                raise unknown(name, value, known)
        check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        check_number("coverage", self.coverage, 0.5, 0.999)
        if self.bootstrap != 0:
            check_number("bootstrap", self.bootstrap, _FEWEST_DRAWS, _MOST_DRAWS, whole=True)
        if self.bootstrap and self.chosen_method != "radial":
            raise UserError(
                f"bootstrap= gives intervals for radial scores, not for method={self.chosen_method}."
            )
        if self.method == "radial" and self.named("undesirable"):
            raise UserError(
                "method=radial has no place for undesirable outputs. Choose method=sbm or method=super_sbm, "
                "or method=directional, which is radial in the outputs of both kinds."
            )
        if self.method == "directional" and self.orientation == "input":
            raise UserError("method=directional moves the outputs, so it cannot have orientation=input.")

    @property
    def chosen_method(self) -> Method:
        return self.method or ("sbm" if self.named("undesirable") else "radial")

    def model(self, places: Places, returns: str) -> Model:
        roles = np.array([indicator.group for indicator in places.system.indicators])
        least = np.where(places.values > 0, places.values, np.inf).min(axis=0)
        orientation = self.orientation or _USUAL_ORIENTATION.get(self.chosen_method)
        floors = np.where(np.isfinite(least), least / 10, 1)
        return Model(roles, self.chosen_method, orientation, returns == "variable", floors)
