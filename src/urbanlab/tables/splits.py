"""Which rows train, validate and test. A place stays on one side, but for `future` and `paper`."""

import logging
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.location.regions import deal_regions
from urbanlab.tables.periods import in_order

log = logging.getLogger(__name__)

FEWEST_PLACES = 10
_SIDES = (("train",), ("val", "dev"), ("test",), ("unused",))
_NO_ROWS = np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class SplitPlan:
    """One file of `conf/split`. `test` is a share of all places, and `val` a share of the rest."""

    kind: str
    seed: int
    val: float
    test: float = 0.0
    folds: int = 1
    periods: int = 0
    column: str | None = None
    refit: bool = False

    def __post_init__(self) -> None:
        for name, share in (("val", self.val), ("test", self.test)):
            if not 0 <= share < 1:
                raise UserError(f"split.{name} is a share from 0 up to 1, not {share}.")
        if self.kind in ("kfold", "regions") and self.folds < 2:
            raise UserError("split.folds must be at least 2.")


@dataclass(frozen=True, eq=False)
class Split:
    """Row positions. A row in none of the three is unused."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray
    fold: str | None = None


def make_splits(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    makers = {"holdout": _holdout, "all": _holdout, "kfold": _kfold, "future": _future, "paper": _paper}
    makers["regions"] = _regions
    if plan.kind not in makers:
        raise unknown("split", plan.kind, makers)
    places = len(np.unique(dataset.groups[dataset.usable]))
    if places < FEWEST_PLACES:
        raise UserError(
            f"{dataset.name}: too few places, {places} in {counted(len(dataset.usable), 'usable row')}. "
            f"Training needs at least {FEWEST_PLACES} places."
            + (f" They are told apart by column '{dataset.id_column}'." if dataset.id_column else "")
        )
    if plan.column and plan.kind in ("all", "future"):
        log.warning("split=%s chooses its own rows, so column '%s' is not used.", plan.kind, plan.column)
    splits = makers[plan.kind](dataset, plan)
    for split in splits:
        if len(split.train) < 4 or (
            dataset.target and len(np.unique(dataset.target.values[split.train])) < 2
        ):
            raise UserError(
                f"{dataset.name}: this split leaves too few rows, or only one class, to train on."
            )
    return splits


def leak_shares(dataset: Dataset, split: Split) -> dict[str, float]:
    """The share of test rows whose place, and whose mirror twin, is also in training."""
    keys = {"place": dataset.groups, "twin": dataset.twins}
    return {
        name: float(np.isin(key[split.test], key[split.train]).mean())
        for name, key in keys.items()
        if key is not None and len(split.test)
    }


def stratified_order(groups: np.ndarray, levels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The groups sorted by their typical level, at random within a level, and those levels.

    Taking every n-th of them gives a stratified sample, however rare a class is.
    """
    typical = pd.Series(levels).groupby(groups).median().round()
    order = np.lexsort((np.random.default_rng(seed).permutation(len(typical)), typical.to_numpy()))
    return typical.index.to_numpy()[order], typical.to_numpy()[order]


def deal_folds(groups: np.ndarray, levels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold, with the groups dealt out like cards."""
    return pd.Index(stratified_order(groups, levels, seed)[0]).get_indexer(groups) % folds


def _levels(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    if dataset.target is None:
        return np.zeros(len(rows))
    if dataset.target.classes:
        return dataset.target.codes[rows]
    return pd.Series(dataset.target.values[rows]).rank(pct=True).to_numpy() * 5


def _hold_out(dataset: Dataset, rows: np.ndarray, share: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that stay, and those of an evenly spaced sample of places."""
    if not share:
        return rows, _NO_ROWS
    groups = dataset.groups[rows]
    order, levels = stratified_order(groups, _levels(dataset, rows), seed)
    # A class's only place stays, or the model could never learn that class.
    order = order[pd.Series(levels).duplicated(keep=False).to_numpy()]
    count = min(max(round(share * len(order)), 1), len(order))
    offset = np.random.default_rng(seed).random()
    held = np.isin(groups, order[((np.arange(count) + offset) * len(order) / max(count, 1)).astype(int)])
    return rows[~held], rows[held]


def _around(dataset: Dataset, test: np.ndarray, plan: SplitPlan, fold: str | None = None) -> Split:
    train, val = _hold_out(dataset, np.setdiff1d(dataset.usable, test), plan.val, plan.seed + 1)
    return Split(train, val, test, fold)


def _holdout(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    if dataset.folds is None or plan.kind == "all":
        return [_around(dataset, _hold_out(dataset, dataset.usable, plan.test, plan.seed)[1], plan)]
    _check_places_whole(dataset, plan)
    train, val, test = _named_sides(dataset, plan)
    if not len(val):
        train, val = _hold_out(dataset, train, plan.val, plan.seed)
    return [_without_copies(dataset, Split(train, val, test), plan)]


def _kfold(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    rows = dataset.usable
    if dataset.folds is None:
        if plan.folds > len(np.unique(dataset.groups[rows])):
            raise UserError(f"{dataset.name}: there are fewer places than split.folds={plan.folds}.")
        folds = deal_folds(dataset.groups[rows], _levels(dataset, rows), plan.folds, plan.seed).astype(str)
    else:
        _check_places_whole(dataset, plan)
        folds = dataset.folds[rows]
    names = _by_number(folds)
    if not 2 <= len(names) <= 100:
        raise UserError(f"{dataset.name}: cross-validation needs from 2 to 100 folds, not {len(names):,}.")
    splits = [_around(dataset, rows[folds == name], plan, str(name)) for name in names]
    return splits if dataset.folds is None else [_without_copies(dataset, split, plan) for split in splits]


def _regions(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    if dataset.regions is None:
        raise UserError(
            f"{dataset.name}: split=regions needs data.region, a column of two or more larger areas, "
            "or a location from which to make blocks: data.coordinates, data.boundaries or a map file."
        )
    rows, whole = dataset.usable, replace(dataset, blocks=dataset.regions)
    folds = deal_regions(dataset.regions[rows], plan.folds, plan.seed)
    # Where regions are few, none can be spared to validate on, so places are.
    units = whole if len(np.unique(whole.groups[rows])) >= FEWEST_PLACES else dataset
    return [_around(units, rows[folds == fold], plan, str(fold)) for fold in np.unique(folds)]


def _future(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    if dataset.time is None:
        raise UserError(f"{dataset.name}: split=future needs data.time, the column that holds the year.")
    time = in_order(
        pd.Series(dataset.time[dataset.usable]), f"{dataset.name}, column '{dataset.time_column}'"
    )
    periods = time.sort_values().unique()
    if not 0 < plan.periods < len(periods):
        raise UserError(
            f"{dataset.name}: split.periods must be at least 1 and less than its {len(periods)} periods."
        )
    log.info("The test periods are %s.", listing(periods[-plan.periods :]))
    return [_around(dataset, dataset.usable[time.isin(periods[-plan.periods :])], plan)]


def _paper(dataset: Dataset, plan: SplitPlan) -> list[Split]:
    if dataset.folds is not None:
        return [Split(*_named_sides(dataset, plan))]
    rows = np.random.default_rng(plan.seed).permutation(dataset.usable)
    tested = max(round(plan.test * len(rows)), 1)
    test, val, train = np.split(rows, [tested, tested + round(plan.val * (len(rows) - tested))])
    return [Split(np.sort(train), np.sort(val), np.sort(test))]


def _named_sides(dataset: Dataset, plan: SplitPlan) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows that the user's column calls train, val and test. Any other value but `unused` is refused."""
    rows, where = dataset.usable, f"{dataset.name}, column '{plan.column}'"
    given = pd.Series(dataset.folds).iloc[rows].str.strip()
    train, val, test, unused = (given.str.casefold().str.startswith(side).to_numpy() for side in _SIDES)
    other = given[~(train | val | test | unused)].unique()
    if len(other) or not train.any() or (plan.kind == "holdout" and not test.any()):
        raise UserError(
            f"{where}: split={plan.kind} needs the values train and test, and perhaps val (or dev) and unused"
            + (f", but it has {listing(other)}" if len(other) else "")
            + ". For numbered folds, give split=kfold."
        )
    if unused.any():
        log.warning("%s: left out as unused: %s.", where, counted(unused.sum(), "row"))
    return rows[train], rows[val], rows[test]


def _without_copies(dataset: Dataset, split: Split, plan: SplitPlan) -> Split:
    """Where the user's folds part near copies, the test rows stay as given and the others give way."""
    if (copies := dataset.copies) is None:
        return split
    val = split.val[~np.isin(copies[split.val], copies[split.test])]
    train = split.train[~np.isin(copies[split.train], copies[np.r_[val, split.test]])]
    where = f"{dataset.name}, column '{plan.column}'"
    lost = counted(len(split.train) + len(split.val) - len(train) - len(val), "row")
    if len(train) < len(split.train) / 2:
        raise UserError(
            f"{where}: {lost} would be trained on and then tested, as near copies in other folds. "
            "Give each place one fold, or leave out split.column. If each row is a place, give data.id=false."
        )
    if len(train) < len(split.train) or len(val) < len(split.val):
        log.warning("%s: left out of training, as near copies of held-out rows: %s.", where, lost)
    return replace(split, train=train, val=val)


def _by_number(labels: np.ndarray) -> list[str]:
    """Sorted with digits as numbers, so that 10 follows 9."""
    return sorted(
        pd.unique(labels), key=lambda label: re.sub(r"\d+", lambda run: run[0].zfill(20), str(label))
    )


def _check_places_whole(dataset: Dataset, plan: SplitPlan) -> None:
    spread = pd.Series(dataset.folds).groupby(dataset.ids).nunique()
    if spread.max() > 1:
        raise UserError(
            f"{dataset.name}, column '{plan.column}': place '{spread.idxmax()}' is in several folds, "
            "so it would be tested after it was trained on."
        )
