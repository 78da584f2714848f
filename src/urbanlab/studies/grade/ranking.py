"""Scores, ranks and grades of places against each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.methods.ranking.closeness import METHODS, RATIOS, Closeness, set_pair_ratios
from urbanlab.methods.ranking.ranks import grades, ranks
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.scaled import Scaled
from urbanlab.tables.indicators.places import Places

_QUINTILES = (0.8, 0.6, 0.4, 0.2)
_COLUMNS = {"id", "name", "time", "region", "source", "closeness", "rank", "grade", "rank_best", "rank_worst"}
_COLUMNS |= {"topsis", "topsis_rank", "filled_weight"}


@dataclass(frozen=True)
class Ranking:
    """The scale, the weights and the cuts come from all years together, and the ranks from each alone."""

    scaled: Scaled
    options: GradeOptions

    @property
    def places(self) -> Places:
        return self.scaled.places

    @property
    def weights(self) -> np.ndarray:
        return self.scaled.weights

    @cached_property
    def periods(self) -> np.ndarray:
        keys = self.places.keys
        return pd.factorize(keys["time"])[0] if "time" in keys else np.zeros(len(keys), dtype=int)

    @cached_property
    def closeness(self) -> Closeness:
        return self.closeness_by(self.options.method, self.scaled.z)

    def closeness_by(self, method: str, z: np.ndarray) -> Closeness:
        if method == RATIOS:
            return set_pair_ratios(self.scaled.values, self.places.system.benefit)
        return METHODS[method](z)

    def ranks(self, weights: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return ranks(self.closeness(weights)[rows], self.periods[rows])

    def cuts(self, closeness: np.ndarray) -> np.ndarray:
        """The least closeness of each grade but the last."""
        return (
            np.quantile(closeness, _QUINTILES) if self.options.cuts is None else np.array(self.options.cuts)
        )

    @cached_property
    def group_scores(self) -> pd.DataFrame:
        """From 0 to 1. In a group with no weight, the indicators count equally."""
        groups = self.places.system.groups
        for group in groups.keys() & _COLUMNS:
            raise UserError(f"The group '{group}' has the name of a column of the scores. Rename the group.")
        weights = [self.weights * each if self.weights[each].any() else each for each in groups.values()]
        return pd.DataFrame(self.closeness(np.column_stack(weights)), self.places.keys.index, list(groups))

    def scores(self, best: np.ndarray, worst: np.ndarray) -> pd.DataFrame:
        """The table of scores, with the given ends of the ranks' intervals."""
        closeness, topsis = self.closeness(self.weights), METHODS["topsis"](self.scaled.z)(self.weights)
        scores = self.places.keys.assign(
            closeness=closeness,
            rank=ranks(closeness, self.periods),
            grade=grades(closeness, self.cuts(closeness)),
            rank_best=best,
            rank_worst=worst,
            topsis=topsis,
            topsis_rank=ranks(topsis, self.periods),
        )
        if self.places.missing.any():
            scores["filled_weight"] = self.places.missing @ self.weights
        return scores.join(100 * self.group_scores)
