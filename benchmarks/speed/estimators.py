"""Fitting 1,500 simulated rows of 30 indicators and predicting as many, after the imports.
Every estimator has its defaults. In brackets is the accuracy
over five levels, or R². `pnn` and `sofm` time the other estimators' networks.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from benchmarks.harness import Timing, best_time
from benchmarks.inputs.simulated_tables import simulated_places
from urbanlab.estimators import OrdinalEnsembleClassifier, OrdinalEnsembleRegressor

ROWS = 1500


def tried(kind: type, features: pd.DataFrame, target: pd.Series) -> tuple[str, float]:
    scores = []

    def work() -> None:
        scores.append(kind().fit(features[:ROWS], target[:ROWS]).score(features[ROWS:], target[ROWS:]))

    seconds = best_time(work, 2)
    return f"`{kind.__name__}` ({scores[0]:.3f})", seconds


def measure() -> Iterator[Timing]:
    features = simulated_places(2 * ROWS, 30, seed=5).drop(columns="place")
    number = features.pop("target")
    for target, *kinds in (
        (pd.qcut(number, 5, labels=False), OrdinalEnsembleClassifier, HistGradientBoostingClassifier),
        (number, OrdinalEnsembleRegressor, HistGradientBoostingRegressor),
    ):
        ours, peer = map(partial(tried, features=features, target=target), kinds)
        yield Timing(*ours, None, *peer)
