"""Spatial blocks: squares of a city that go whole to training, validation or test."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from urbanlab.core.errors import UserError
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.splits import FEWEST_PLACES, Split, SplitPlan, make_splits

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SIDES = (2000.0, 1000.0, 500.0, 250.0)  # metres
ENOUGH_BLOCKS = 60
STRATUM = 10


def block_of(places: Floats, side: float) -> Integers:
    """Each place's block, numbered from zero."""
    squares = np.floor(places / side).astype(np.int64)
    return np.unique((squares[:, 0] << 32) + squares[:, 1], return_inverse=True)[1]


def fitting_side(places: Floats) -> float:
    """The largest side that leaves enough blocks for a stable score, or else the smallest."""
    return next((side for side in SIDES if block_of(places, side).max() >= ENOUGH_BLOCKS), SIDES[-1])


def deal(blocks: Integers, target: Integers, seed: int) -> Floats:
    """A lot in (0, 1) for each place, shared within its block.

    Blocks with like numbers of positives draw evenly spaced lots, so that any range of lots holds
    its share of both busy and quiet blocks.
    """
    random = np.random.default_rng(seed)
    positives = np.bincount(blocks, target)
    order = np.lexsort((random.random(len(positives)), -positives))
    lots = np.empty(len(order))
    for stratum in np.split(order, range(STRATUM, len(order), STRATUM)):
        lots[stratum] = (random.permutation(len(stratum)) + random.random()) / len(stratum)
    return lots[blocks]


def block_splits(
    dataset: Dataset, places: Floats, plan: SplitPlan, buffer: float, event: bool = True
) -> list[Split]:
    """Whole blocks for each side, or the user's own folds, kept `buffer` metres apart."""
    if plan.kind in ("paper", "future"):
        return make_splits(dataset, plan)
    count, needed = len(np.unique(dataset.groups[dataset.usable])), max(FEWEST_PLACES, plan.folds)
    if count < needed:
        raise UserError(
            f"{dataset.name} is too small for spatial blocks: its buildings fill {count}, and {needed} "
            "are needed. Give a larger area, or a smaller data.block."
        )
    splits = _dealt(dataset, plan, event) if dataset.folds is None else make_splits(dataset, plan)
    splits = [_buffered(split, places, buffer) for split in splits]
    check_sides(dataset, splits, plan, event)
    return splits


def check_sides(dataset: Dataset, splits: list[Split], plan: SplitPlan, event: bool) -> None:
    assert dataset.target
    for split in splits:
        sides = {
            "training": (split.train, 1),
            "validation": (split.val, plan.val),
            "test": (split.test, plan.test),
        }
        for side, (rows, wanted) in sides.items():
            if wanted and not len(rows):
                raise UserError(f"{dataset.name}: the {side} blocks are empty. Give a smaller data.buffer.")
            if wanted and event and not all(dataset.target.counts(rows)):
                raise UserError(
                    f"{dataset.name}: the {side} blocks lack positive or negative buildings. Give a larger "
                    "area, more venues, or a smaller data.block or data.buffer."
                )


def _dealt(dataset: Dataset, plan: SplitPlan, event: bool) -> list[Split]:
    assert dataset.target
    rows = dataset.usable
    lots = deal(
        np.unique(dataset.groups[rows], return_inverse=True)[1],
        dataset.target.codes[rows] if event else np.ones_like(rows),
        plan.seed,
    )
    test = 1 / plan.folds if plan.folds > 1 else plan.test
    splits = []
    for fold in range(plan.folds):
        side = np.searchsorted([test, test + plan.val * (1 - test)], (lots - fold * test) % 1, side="right")
        name = str(fold) if plan.folds > 1 else None
        splits.append(Split(rows[side == 2], rows[side == 1], rows[side == 0], name))
    return splits


def _buffered(split: Split, places: Floats, buffer: float) -> Split:
    """Test blocks stay whole. Between training and validation, validation gives way."""

    def clear(rows: Integers, others: Integers) -> Integers:
        return rows[np.isinf(KDTree(places[others]).query(places[rows], distance_upper_bound=buffer)[0])]

    train = clear(split.train, split.test)
    return replace(split, train=train, val=clear(clear(split.val, split.test), train))
