"""Do the 95% intervals cover, and are equal models called equal?

Simulated predictions, 400 test sets for each row, with the true score from a million rows. "Covered" is the
share of intervals that hold it. "Equal models told apart" is for two models drawn alike, and "A worse model
found" for one with errors 1.5 times as frequent, a signal 1.5 times as weak, or 2.25 times the noise of its
own. Each cell is the range over the target's scores, in %, with a standard error of about one point. The
method was chosen on other simulations. Best F1 and the calibration error have no interval.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.inputs.simulated_predictions import Events, Levels, Numbers
from urbanlab.methods.evaluation.intervals import WITHOUT_INTERVAL, interval
from urbanlab.methods.evaluation.paired import paired_differences
from urbanlab.methods.evaluation.resampling import effective_places
from urbanlab.methods.evaluation.scores import label, point_scores, resampled_scores

CASES = {
    "8 levels, rare ends, 250 places": (
        Levels([1, 3, 16, 30, 30, 16, 3, 1], [0.3, 0.55, 0.75, 0.85, 0.85, 0.75, 0.55, 0.4]),
        250,
    ),
    "4 levels, 2 rare, 300 places": (Levels([70, 22, 5, 3], [0.9, 0.7, 0.5, 0.5]), 300),
    "3 levels, 50 places in 5 years": (Levels([5, 3, 2], [0.9, 0.8, 0.7], years=5), 50),
    "Events in 8% of 250 places": (Events(0.08, 1.8), 250),
    "Events in 25% of 120 places, 3 folds": (Events(0.25, 1.2, folds=3), 120),
    "Events in 8% of 28 uneven blocks": (Events(0.08, 1.4, rows=150), 28),
    "Normal numbers, 100 places": (Numbers(), 100),
    "Lognormal (σ 0.7), 400 places": (Numbers(0.7), 400),
    "Lognormal (σ 1.3), 150 places": (Numbers(1.3), 150),
    "Normal numbers, 15 uneven regions": (Numbers(rows=30), 15),
}


def trials(case: Levels | Events | Numbers, places: int, repeats: int, population: int) -> Iterator[dict]:
    rng = np.random.default_rng(7)
    everyone = case.draw(rng, population // (1 + getattr(case, "rows", 0)), [1])[0]
    true = point_scores(everyone, case.classes, True)
    for _ in range(repeats):
        frames = case.draw(rng, places, [1, 1, 1.5])
        model, equal, worse = (resampled_scores(frame, case.classes, True) for frame in frames)
        alone = model if case.classes else resampled_scores(frames[0], [], False, paired=False)
        worth = effective_places(frames[0]["id"].to_numpy())
        for score in (name for name in true if name not in WITHOUT_INTERVAL):
            low, high = interval(score, alone[score], worth)
            apart = [
                paired_differences(
                    {"model": model[score], "other": other[score]}, worth, roots=score == "rmse"
                )["distinct"].item()
                for other in (equal, worse)
            ]
            yield {
                "Score": label(score),
                "Covered": low <= true[score] <= high,
                "Equal models told apart": apart[0],
                "A worse model found": apart[1],
            }


def measure() -> pd.DataFrame:
    parts = {name: pd.DataFrame(trials(*case, 400, 1_000_000)) for name, case in CASES.items()}
    shares = pd.concat(parts, names=["Test rows"]).groupby(["Test rows", "Score"], sort=False).mean()
    spans = (100 * shares).groupby("Test rows", sort=False)
    return spans.agg(lambda share: f"{share.min():.1f} to {share.max():.1f}").reset_index()
