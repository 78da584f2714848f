"""The fits for a run's second score: in new regions, or after `split=regions`, among known places."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.located import Located
from urbanlab.runs.fitted import Fitted
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.job import Job
from urbanlab.tables.location.regions import deal_regions
from urbanlab.tables.plans import holdout
from urbanlab.tables.splits import FEWEST_PLACES, Split

log = logging.getLogger(__name__)

_THIRDS = 3


def fit_second_score(data: PlacesDataModule, job: Job, folder: Path) -> list[tuple[Split, Fitted]]:
    """Fit the same model again on other splits, so that the run takes at most about twice as long."""
    if not isinstance(data.places, Located) or data.dataset.regions is None or not len(data.split.test):
        return []
    job = replace(job, tracker=None, logger={})
    name = "known-places" if data.dataset.regional else "new-regions"
    splits = _among_known(data) if data.dataset.regional else _in_new_regions(data)
    return [(split, fit_split(data.on(split), job, folder / f"{name}-{split.fold}")) for split in splits]


def _among_known(data: PlacesDataModule) -> list[Split]:
    places = Located(replace(data.dataset, folds=None, regional=False))
    return [replace(places.splits(holdout(data.plan.seed))[0], fold="0")]


def _in_new_regions(data: PlacesDataModule) -> list[Split]:
    """A third of the regions is held out, or under cross-validation each third in turn."""
    dataset, first, splits = data.dataset, data.split, []
    assert dataset.regions is not None
    assert dataset.target
    rows, thirds = np.sort(np.r_[first.train, first.val, first.test]), np.full(len(dataset), -1)
    thirds[rows] = deal_regions(dataset.regions[rows], _THIRDS, data.plan.seed)
    # Under `split=future`, the new regions are tested in the later years, and no region trains on those.
    later = data.plan.kind == "future"
    sides = (
        (first.train, first.val, first.test) if later else (np.setdiff1d(rows, first.val), first.val, rows)
    )
    for third in range(_THIRDS):
        train, val, test = (side[(thirds[side] == third) == (side is sides[2])] for side in sides)
        enough = len(np.unique(dataset.groups[train])) >= FEWEST_PLACES
        if len(test) and enough and len(np.unique(dataset.target.values[train])) > 1:
            splits.append(Split(train, val, test, str(third)))
    if not splits:
        log.warning("There is no score in new regions: without them, too little is left to train on.")
    return splits[: _THIRDS if len(data.splits) >= _THIRDS else 1]
