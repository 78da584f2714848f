"""What `grade` and `typology` share: a table's indicators, with their gaps filled, scaled and weighted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from urbanlab.core.checks import check_number
from urbanlab.core.errors import unknown
from urbanlab.core.options import Options
from urbanlab.core.wording import listing
from urbanlab.methods.ranking.scaling import min_max, squeeze_tails, wild_values
from urbanlab.methods.ranking.weights import WEIGHTINGS, completed
from urbanlab.tables.indicators.places import Places

_CHOICES = {"weighting": WEIGHTINGS, "outliers": ("squeeze", "keep"), "fill": ("series", "median")}


@dataclass(frozen=True)
class ScalingOptions(Options):
    weighting: str
    outliers: str
    fill: str
    most_filled: float

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("most_filled", self.most_filled, 0, 1)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in list(choices):
                raise unknown(name, getattr(self, name), choices)


@dataclass(frozen=True)
class Scaled:
    places: Places
    """With every value filled."""
    borrowed: np.ndarray
    """Which values were filled from other places, and not from the place's own series."""
    options: ScalingOptions

    @classmethod
    def of(cls, places: Places, options: ScalingOptions) -> "Scaled":
        """What `places` has not filled from their own series takes the median."""
        return cls(places.filled(), np.isnan(places.values), options)

    @cached_property
    def values(self) -> np.ndarray:
        """In the table's units, with a best range as the distance from it, and the tails squeezed."""
        values = self.places.values.copy()
        for column, indicator in enumerate(self.places.system.indicators):
            if indicator.best:
                values[:, column] = np.abs(values[:, column] - values[:, column].clip(*indicator.best))
            if self.options.outliers == "squeeze":
                known = values[~self.places.missing[:, column], column]
                values[:, column] = squeeze_tails(values[:, column], known)
        return values

    @cached_property
    def z(self) -> np.ndarray:
        """From 0 for each indicator's worst value to 1 for its best."""
        return min_max(self.values, self.places.system.benefit)

    @cached_property
    def weights(self) -> np.ndarray:
        return self.weights_by(self.options.weighting)

    def weights_by(self, weighting: str) -> np.ndarray:
        """The weights that the system gives, and the rest by `weighting`. They add up to 1."""
        system, derived = self.places.system, WEIGHTINGS[weighting](self.z)
        if not system.group_weights:
            return completed(system.given_weights, derived)
        weights = np.zeros(len(derived))
        for group, members in system.groups.items():
            within = completed(system.given_weights[members], derived[members])
            weights[members] = system.group_weights[group] * within
        return weights / weights.sum()

    def too_sparse(self) -> np.ndarray:
        """Which rows lack over `most_filled` of the indicators, or borrow over that share of the weight."""
        lacking = self.places.missing[:, self.weights > 0].mean(axis=1)
        return np.maximum(lacking, self.borrowed @ self.weights) > self.options.most_filled + 1e-9

    @property
    def weight_table(self) -> pd.DataFrame:
        system = self.places.system
        columns = {
            "indicator": system.names,
            "weight": self.weights,
            "group": [indicator.group for indicator in system.indicators],
            "direction": [indicator.direction for indicator in system.indicators],
            "basis": np.where(np.isnan(system.given_weights), self.options.weighting, "given"),
            "filled": self.places.missing.sum(axis=0),
        }
        return pd.DataFrame(columns)

    @property
    def filled(self) -> pd.DataFrame:
        """Each value that was filled in, and its `basis`."""
        missing = self.places.missing
        return self.places.cells(missing).assign(
            basis=np.where(self.borrowed[missing], "median", "own series")
        )

    @cached_property
    def wild(self) -> np.ndarray:
        """Which cells lie far from the rest of their column."""
        return np.apply_along_axis(wild_values, 0, np.where(self.places.missing, np.nan, self.places.values))

    def warnings(self) -> list[str]:
        """What a reader must know about the cells: which were filled, and which are wild or of no use."""
        places, names = self.places, np.array(self.places.system.names)
        median = "their indicator's median" + (" of the year" if "time" in places.keys else "")
        rules = {
            "from the place's own series": places.missing & ~self.borrowed,
            f"with {median}": self.borrowed,
        }
        notes = []
        for rule, cells in rules.items():
            if cells.any():
                counts = zip(names, cells.sum(axis=0), strict=True)
                notes.append(
                    f"Missing values filled {rule}: {cells.sum():,}, in "
                    f"{listing(f'{name} ({count:,})' for name, count in counts if count)}. "
                    f"They belong to {listing(places.labels[cells.any(axis=1)])}."
                )
        if self.wild.any():
            labels = places.labels.to_numpy()
            wild = (
                f"{names[c]} of {labels[r]} ({places.values[r, c]:,.6g})" for r, c in np.argwhere(self.wild)
            )
            notes.append(f"Far from the rest of their column, so check them for misprints: {listing(wild)}.")
        if (constant := np.ptp(self.z, axis=0) == 0).any():
            notes.append(f"The same for every place, so of no use: {listing(names[constant])}.")
        return notes
