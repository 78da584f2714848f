"""Scores, ranks and grades of places against each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.methods.ranking import set_pairs
from urbanlab.methods.ranking.entropy import indicator_weights, min_max
from urbanlab.methods.ranking.ranks import doubted_weights, rank_intervals, ranks
from urbanlab.methods.ranking.topsis import topsis
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.tables.indicators.places import Places


@dataclass(frozen=True)
class Ranking:
    """The extremes and the weights come from all years together, and the ranks from each year alone."""

    places: Places
    scaled: np.ndarray
    weights: np.ndarray
    identity: np.ndarray
    contrary: np.ndarray
    periods: np.ndarray

    @classmethod
    def of(cls, places: Places) -> "Ranking":
        values, system = places.values, places.system
        scaled = min_max(values, system.benefit)
        weights = indicator_weights(scaled, system.given_weights)
        periods = pd.factorize(places.keys["time"])[0] if system.time else np.zeros(len(places), dtype=int)
        return cls(places, scaled, weights, *set_pairs.identity_and_contrary(values, system.benefit), periods)

    def closeness(self, weights: np.ndarray) -> np.ndarray:
        return set_pairs.closeness(self.identity, self.contrary, weights)

    def ranks(self, weights: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return ranks(self.closeness(weights)[rows], self.periods[rows])

    def scores(self, options: GradeOptions) -> pd.DataFrame:
        rng = np.random.default_rng(options.seed)
        draws = doubted_weights(
            self.weights, options.rank_draws, options.weight_spread, options.drop_chance, rng
        )
        best, worst = rank_intervals(self.closeness, draws, self.periods, options.rank_level)
        closeness, rank = self.closeness(self.weights), self.ranks(self.weights)
        cross_check = topsis(self.scaled, self.weights)
        scores = self.places.keys.assign(
            closeness=closeness,
            rank=rank,
            grade=set_pairs.grades(closeness, np.array(options.cuts)),
            rank_best=np.minimum(best, rank),
            rank_worst=np.maximum(worst, rank),
            topsis=cross_check,
            topsis_rank=ranks(cross_check, self.periods),
        )
        if self.places.missing.any():
            scores["filled_weight"] = self.places.missing @ self.weights
        for group, members in self.places.system.groups.items():
            if group in scores or group in {"name", "time", "region", "source"}:
                raise UserError(
                    f"The group '{group}' has the name of a column of the scores. Rename the group."
                )
            weights = self.weights * members
            scores[group] = 100 * self.closeness(weights if weights.any() else members)
        return scores

    def weight_table(self) -> pd.DataFrame:
        return self.places.weight_table(self.weights).assign(shifted=set_pairs.is_shifted(self.places.values))

    def weakest(self, count: int) -> pd.DataFrame:
        """Each place's indicators of lowest standing, which is the share of its year's places that do worse.

        Ties count half, and the heavier of two equal standings comes first.
        Filled values and weights of 0 are passed over.
        """
        places = self.places
        observed = pd.DataFrame(np.where(places.missing, np.nan, self.scaled)).groupby(self.periods)
        standing = ((observed.rank() - 0.5) / observed.transform("count")).to_numpy()
        standing = np.where(self.weights > 0, standing, np.nan)
        columns = np.lexsort([np.broadcast_to(-self.weights, standing.shape), standing])[:, :count]
        rows, columns = np.arange(len(places)).repeat(columns.shape[1]), columns.ravel()
        medians = pd.DataFrame(places.values).groupby(self.periods).transform("median").to_numpy()
        weakest = places.keys.iloc[rows].assign(
            indicator=np.array(places.system.names)[columns],
            value=places.values[rows, columns],
            median=medians[rows, columns],
            standing=standing[rows, columns],
        )
        return weakest.dropna(subset="standing")
