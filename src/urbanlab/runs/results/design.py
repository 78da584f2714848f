"""The entry `design` of `metrics.json`: what a run really did, where its options leave that to the data."""

from typing import Any

import pandas as pd

from urbanlab.data.places import Places
from urbanlab.runs.fitting.training import Fits


def design_of(places: Places, fits: Fits) -> dict[str, Any]:
    """The sides and the inputs are those of the first fit that held rows out."""
    dataset, split = places.dataset, fits.pilot[0] if fits.pilot else fits.splits[0]
    first, used = fits.models[0], dataset.usable
    spec, transform = first.task.spec, first.transform
    return {
        "rows": len(used),
        "places": len(pd.unique(dataset.ids[used])),
        "indicators": len(transform.indicators),
        "gaps": bool(dataset.indicators[transform.numbers].isna().any(axis=None)),
        "scaling": [scaler.kind for scaler in transform.scalers] if transform.numbers else [],
        "neighbours": bool(spec.neighbours),
        "sides": {"train": len(split.train), "val": len(split.val), "test": len(split.test)},
        "folds": len(fits.splits),
        "given_folds": dataset.folds is not None,
        "refit": fits.pilot is not None,
        "stopped": any(fitted.history.get("stopped") for fitted in fits.models),
        "log_target": not spec.classes and bool(spec.scale and spec.scale[0]),
        "smearing": any(fitted.calibration.factor != 1 for fitted in fits.models),
        "temperature": any(fitted.calibration.temperature != 1 for fitted in fits.models),
        "finer_levels": spec.sublevels > 1,
        "importance": first.predictor.attribution if first.predictor.explains else None,
    }
