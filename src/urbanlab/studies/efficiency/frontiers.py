"""The frontiers of a study, each solved once."""

import numpy as np
import pandas as pd

from urbanlab.methods.frontier.dea import Frontier
from urbanlab.studies.efficiency.options import RETURNS, EfficiencyOptions
from urbanlab.tables.indicators.places import Places


class Frontiers:
    """Rows are positions among the `places`, in rising order."""

    def __init__(self, places: Places, options: EfficiencyOptions) -> None:
        self.places, self.options = places, options
        self.keys = places.keys.reset_index(drop=True)
        self.place = pd.factorize(self.keys["id"])[0]
        self.period = pd.factorize(self.keys.get("time", pd.Series(0, self.keys.index)), sort=True)[0]
        self.periods = [np.flatnonzero(self.period == period) for period in np.unique(self.period)]
        self._solved: dict[tuple[bytes, str], Frontier] = {}
        self.models = {returns: options.model(places, returns) for returns in RETURNS}

    @property
    def groups(self) -> list[np.ndarray]:
        """The rows that share a frontier."""
        return self.periods if self.options.frontier == "period" else [np.arange(len(self.keys))]

    @property
    def pooled(self) -> bool:
        """Whether several periods share a frontier."""
        return len(self.groups) < len(self.periods)

    def of(self, rows: np.ndarray, returns: str | None = None) -> Frontier:
        """The frontier of those rows, by default under the chosen returns."""
        key = rows.tobytes(), returns or self.options.returns
        if key not in self._solved:
            self._solved[key] = Frontier(self.places.values[rows], self.models[key[1]])
        return self._solved[key]
