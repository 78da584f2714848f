"""Grades against official standards by three rules, and the stability test of the PNN."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.methods.ranking.bands import Bands
from urbanlab.methods.ranking.kernel_mean import KernelMean
from urbanlab.methods.side_by_side import side_by_side
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.tables.indicators.places import Places

RULES = ("pnn_grade", "set_pair_grade", "worst_grade")


@dataclass(frozen=True)
class Stability:
    sets: pd.DataFrame
    """The errors in each set of draws within one grade."""
    mixed: pd.DataFrame
    """How often the rules agree on draws that mix grades."""


class Grader:
    """A PNN whose patterns are drawn inside the bands, beside the two rules that need no training."""

    def __init__(self, bands: Bands, options: GradeOptions, rng: np.random.Generator) -> None:
        self._bands, self._options = bands, options
        values, grades = bands.patterns(options.pnn_rows, rng)
        equal_priors = 1 / np.bincount(grades)[grades]
        classes = np.eye(bands.grades)[grades]
        self.net = KernelMean(self._features(values), classes, options.pnn_sigma, weights=equal_priors)

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        return self.net(self._features(values))

    def verdicts(self, values: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
        """Grades count from 1."""
        probabilities = self.probabilities(self._bands.filled(values))
        grades = 1 + np.column_stack(
            [
                probabilities.argmax(axis=1),
                self._bands.set_pair_grade(values, weights, self._options.confidence),
                self._bands.worst_grade(values),
            ]
        )
        chances = {f"p_{k + 1}": column.astype(float).round(6) for k, column in enumerate(probabilities.T)}
        return pd.DataFrame(grades, columns=RULES).assign(disagree=np.ptp(grades, axis=1) > 0, **chances)

    def _features(self, values: np.ndarray) -> np.ndarray:
        if self._options.pnn_unit_length:
            return values / np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-12)
        return self._bands.positions(values)


def grade_by_standards(
    places: Places, bands: Bands, weights: np.ndarray, options: GradeOptions
) -> pd.DataFrame:
    """A row for each place that has a value for any indicator with standards. Filled values are not used."""
    rated = bands.columns
    places = places.select(places.missing[:, rated].sum(axis=1) < len(rated))
    values = np.where(places.missing, np.nan, places.values)[:, rated]
    verdicts = Grader(bands, options, np.random.default_rng(options.seed)).verdicts(values, weights[rated])
    # The position breaks ties within the worst grade.
    worst = np.nanargmax(bands.indicator_grades(values) + bands.positions(values), axis=1)
    verdicts.insert(len(RULES), "worst_indicator", np.array(places.system.names)[rated][worst])
    return places.keys.join(verdicts.set_axis(places.keys.index))


def stability_test(bands: Bands, weights: np.ndarray, options: GradeOptions) -> Stability:
    """Each set trains a PNN on new patterns and tests it on new draws. One error fails the set."""
    draws = options.stability_draws

    def one_set(number: int) -> dict[str, float]:
        rng = np.random.default_rng([options.seed, number])
        grader = Grader(bands, options, rng)
        values, grades = bands.sample(draws, rng)
        errors = int((grader.probabilities(values).argmax(axis=1) != grades).sum())
        return {"set": number, "draws": draws, "errors": errors, "sigma": grader.net.sigma}

    rows = side_by_side(one_set, range(1, options.stability_sets + 1))
    return Stability(pd.DataFrame(rows), _mixed(bands, weights, options))


def _mixed(bands: Bands, weights: np.ndarray, options: GradeOptions) -> pd.DataFrame:
    """Such draws have no true grade, so the PNN that graded the places is compared with the other rules."""
    rng = np.random.default_rng(options.seed)
    grader, shape = Grader(bands, options, rng), (options.stability_draws, len(weights))
    near = rng.integers(bands.grades, size=(shape[0], 1)) + rng.integers(-1, 2, shape)
    mixes = {
        "neighbouring grades": near.clip(0, bands.grades - 1),
        "any grades": rng.integers(bands.grades, size=shape),
    }
    rows = []
    for mix, grades in mixes.items():
        pnn, set_pair, worst = grader.verdicts(bands.draw(grades, rng), weights)[list(RULES)].to_numpy().T
        rows.append(
            {
                "mix": mix,
                "draws": shape[0],
                "pnn_with_set_pair": (pnn == set_pair).mean(),
                "pnn_with_worst": (pnn == worst).mean(),
                "set_pair_with_worst": (set_pair == worst).mean(),
            }
        )
    return pd.DataFrame(rows)
