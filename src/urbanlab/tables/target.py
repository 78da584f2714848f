"""What is to be predicted: classes, ordered levels, or a number that is cut into levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import respelled

MOST_CLASSES = 100
MOST_LEVELS = 30
BINNINGS = ("quantile", "width", "log")


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    classes: tuple[str, ...]
    """Empty for a number that was not cut."""
    codes: np.ndarray
    """Each row's position in `classes`, or -1."""
    values: np.ndarray
    """The number behind each row's level where there is one, or else its code. NaN where missing."""
    ordered: bool
    cuts: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def of_codes(cls, name: str, codes: np.ndarray, classes: Sequence[object], ordered: bool) -> "Target":
        values = np.where(codes < 0, np.nan, codes)
        return cls(name, tuple(map(str, classes)), codes.astype(np.int64), values, ordered)

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @property
    def labels(self) -> np.ndarray:
        return np.array([*self.classes, None], dtype=object)[self.codes] if self.classes else self.values

    def counts(self, rows: np.ndarray) -> tuple[int, ...]:
        codes = self.codes[rows]
        return tuple(np.bincount(codes[codes >= 0], minlength=len(self.classes)).tolist())

    def describe(self) -> list[str]:
        lines = []
        if self.classes:
            counts = self.counts(np.arange(len(self.codes)))
            kind = "ordered levels" if self.ordered else "classes with no order"
            sizes = ", ".join(f"{name}: {count:,}" for name, count in zip(self.classes, counts, strict=True))
            lines.append(f"Target '{self.name}': {len(counts)} {kind} ({sizes}).")
        if self.cuts:
            lines.append(f"The levels are cut at {', '.join(f'{cut:.6g}' for cut in self.cuts)}.")
        if missing := int((~self.known).sum()):
            lines.append(
                f"With no target, so predicted but not trained on or scored: {counted(missing, 'row')}."
            )
        return [*lines, *self.notes]


def read_target(
    table: Table, name: str, levels: int | None, binning: str, ordered: bool | Sequence[object] | None
) -> Target:
    """`ordered` is true, false, the classes from lowest to highest, or None to order numbers only."""
    name = table.column(name)
    where = f"{table.name}, column '{name}'"
    if levels is not None and table.indicators([name])[name].dtype != "float64":
        raise UserError(
            f"{where}: data.levels cuts a number, and this is text. Leave it out to predict the classes."
        )
    if levels is not None:
        target = _cut(name, table.numbers(name).to_numpy(), levels, binning, where)
    elif binning != BINNINGS[0]:
        raise UserError(f"data.binning={binning} needs data.levels, the number of levels to cut.")
    else:
        target = _as_given(table, name, ordered, where)
    if isinstance(ordered, bool):
        target = replace(target, ordered=ordered)
    present = pd.unique(target.labels[target.known])
    if len(present) < 2:
        found = f"only one class ({present[0]})" if len(present) else "no values"
        raise UserError(f"{where}: the target has {found}, and a model needs at least two classes.")
    return target


def target_as_trained(
    table: Table, name: str, classes: Sequence[str], cuts: Sequence[float], ordered: bool
) -> Target:
    """The truth of new rows, in a run's own classes, or cut at its own cuts."""
    if not table.find(name):
        raise UserError(f"{table.name} lacks the target '{name}'. Give target=<its column of the truth>.")
    name = table.column(name)
    if cuts or not classes:
        values = table.numbers(name).to_numpy()
        codes = np.where(np.isnan(values) | (not cuts), -1, np.searchsorted(cuts, values))
        return Target(name, tuple(classes), codes, values, ordered, tuple(cuts))
    labels = respelled(table.labels(name), classes)[0]
    if len(strange := labels[labels.notna() & ~labels.isin(classes)]):
        raise UserError(
            f"{table.name}, column '{name}', row {strange.index[0]}: the run knows no class "
            f"{listing(strange.unique())}. Its classes are {listing(classes)}."
        )
    return Target.of_codes(name, pd.Index(classes).get_indexer(labels), classes, ordered)


def _as_given(table: Table, name: str, ordered: bool | Sequence[object] | None, where: str) -> Target:
    listed = list(map(str, ordered)) if isinstance(ordered, Sequence) else None
    # Numbers have one spelling each, and may be a million.
    plain = listed is None and table.frame[table.column(name)].dtype == "float64"
    labels, changes = (table.labels(name), []) if plain else respelled(table.labels(name), listed)
    notes = [f"Column '{name}': read {listing(changes)}."] if changes else []
    present = list(labels.dropna().unique())
    if listed is not None:
        classes = listed
        if absent := [label for label in present if label not in classes]:
            raise UserError(f"{where}: data.ordered does not list {listing(absent)}.")
    elif table.indicators([name])[name].dtype == "float64":
        values = table.numbers(name).to_numpy()
        if len(present) > (MOST_CLASSES if ordered is False else min(MOST_LEVELS, max(len(values) // 2, 2))):
            return Target(name, (), np.full(len(values), -1), values, ordered=True)
        if ordered is None:
            notes.append(
                "Numbers are taken as ordered levels. Give data.ordered=false if they have no order."
            )
        classes, ordered = sorted(present, key=float), True
    elif ordered:
        raise UserError(f"{where}: list the classes from lowest to highest, as data.ordered=[low,mid,high].")
    elif len(present) > MOST_CLASSES:
        raise UserError(
            f"{where}: {len(present):,} different texts are too many classes (at most {MOST_CLASSES})."
        )
    else:
        classes = sorted(present)
    classes = list(dict.fromkeys(classes))
    target = Target.of_codes(name, pd.Index(classes).get_indexer(labels), classes, bool(ordered))
    return replace(target, notes=tuple(notes))


def _cut(name: str, values: np.ndarray, levels: int, binning: str, where: str) -> Target:
    """A value equal to a cut is in the lower level, as with pandas' `cut` and `qcut`."""
    if binning not in BINNINGS:
        raise unknown("data.binning", binning, BINNINGS)
    if not isinstance(levels, int) or not 2 <= levels <= MOST_CLASSES:
        raise UserError(f"data.levels must be a whole number from 2 to {MOST_CLASSES}, not {levels!r}.")
    known = values[~np.isnan(values)]
    if not len(known):
        raise UserError(f"{where}: the target has no values.")
    if binning == "log" and known.min() <= 0:
        raise UserError(f"{where}: log levels need values above zero, and the least is {known.min():g}.")
    if binning == "quantile":
        edges = np.quantile(known, np.linspace(0, 1, levels + 1))
    else:
        edges = (np.geomspace if binning == "log" else np.linspace)(known.min(), known.max(), levels + 1)
    cuts = np.unique(edges[1:-1])
    cuts = cuts[cuts < known.max()]
    codes = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    fewer = (f"So many values are equal that they make fewer than {levels} levels.",) * (
        len(cuts) + 1 < levels
    )
    return Target(
        name, tuple(map(str, range(len(cuts) + 1))), codes, values, True, tuple(cuts.tolist()), fewer
    )
