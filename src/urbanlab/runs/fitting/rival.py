"""Fitting the simple rival, on the rows and features that a model had."""

import warnings
from dataclasses import replace

from urbanlab.data.places import Places
from urbanlab.methods.sampling import subsample
from urbanlab.predictors.linear import Linear
from urbanlab.runs.fitted import RIVAL, Fitted
from urbanlab.tables.splits import Split
from urbanlab.tasks import Calibration, Supervised

_MOST_CELLS, _FEWEST_ROWS = 2_000_000, 3000


def fit_rival(fitted: Fitted, places: Places, split: Split, pilot: Fitted | None = None) -> Fitted:
    """Fit a linear model beside that fit, and save it in the fit's folder. `pilot` calibrates a refit's."""
    task, target, transform = fitted.task, places.dataset.target, fitted.transform
    assert isinstance(task, Supervised)
    assert target
    truth, rows = (
        task.truth(target),
        subsample(split.train, max(_MOST_CELLS // task.spec.features, _FEWEST_ROWS)),
    )
    tamed = all(scaler.kind == "log" for scaler in transform.scalers)
    with warnings.catch_warnings(action="ignore"):
        features = places.features(transform, rows) * places.rival_features(transform)
        linear = Linear.fit(task.spec, features, truth[rows], logarithms=not tamed)
    rival = replace(
        fitted,
        predictor=linear,
        node={"name": "linear"},
        calibration=Calibration(),
        folder=fitted.folder / RIVAL,
    )
    if len(split.val):
        rival.calibration = task.calibrate(rival.outputs(places, split.val), truth[split.val], temper=True)
    elif pilot:
        rival.calibration = pilot.calibration
    rival.save()
    return rival
