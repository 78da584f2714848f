"""A table seen through an indicator system: who each row is, and its indicators as numbers."""

import logging
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.tables.indicators.gaps import interpolate
from urbanlab.tables.indicators.system import Indicator, IndicatorSystem
from urbanlab.tables.periods import in_order
from urbanlab.tables.reading.table import Table
from urbanlab.tables.spellings import respelled

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Places:
    keys: pd.DataFrame
    """`id`, then `name`, `time` and `region` where the system has them, by position in the table."""
    values: np.ndarray
    """A row per place and a column per indicator."""
    missing: np.ndarray
    """Which values the table lacks. They are NaN until they are filled."""
    system: IndicatorSystem
    """With the `id` column that was used."""
    table_name: str
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def labels(self) -> pd.Series:
        """What to call each row in a sentence: its name or id, and its year."""
        label = names_of(self.keys)
        return label + " (" + self.keys["time"].astype("str") + ")" if "time" in self.keys else label

    def select(self, rows: np.ndarray) -> "Places":
        """The rows of a boolean mask."""
        return replace(self, keys=self.keys[rows], values=self.values[rows], missing=self.missing[rows])

    def without(self, rows: np.ndarray, reason: str) -> "Places":
        """Leaves out, and lists, the rows of a boolean mask."""
        if not rows.any():
            return self
        return self.select(~rows).warning(
            f"{rows.sum():,} left out for {reason}: {listing(self.labels[rows])}."
        )

    def warning(self, note: str) -> "Places":
        """Log a note, and keep it for the report."""
        log.warning(note)
        return replace(self, notes=(*self.notes, note))

    def cells(self, chosen: np.ndarray) -> pd.DataFrame:
        """A row for each chosen cell: its place, `indicator` and `value`."""
        rows, columns = np.nonzero(chosen)
        names = np.array(self.system.names)[columns]
        return self.keys.iloc[rows].assign(indicator=names, value=self.values[chosen]).reset_index(drop=True)

    def interpolated(self) -> "Places":
        """In a panel, a missing value comes from the place's own series, if that has any value."""
        if "time" not in self.keys or not self.missing.any():
            return self
        return replace(self, values=interpolate(self.values, self.keys)[0])

    def filled(self) -> "Places":
        """A value that is still missing takes its indicator's median: of its year, where possible."""
        if not self.missing.any():
            return self
        if empty := listing(np.array(self.system.names)[self.missing.all(axis=0)]):
            raise UserError(f"{self.table_name}: none of the {len(self):,} places has a value for {empty}.")
        values, known = pd.DataFrame(self.values), pd.DataFrame(np.where(self.missing, np.nan, self.values))
        if "time" in self.keys:
            values = values.fillna(known.groupby(self.keys["time"].to_numpy()).transform("median"))
        return replace(self, values=values.fillna(known.median()).to_numpy())


def names_of(table: pd.DataFrame) -> pd.Series:
    """Each row's `name`, or its `id` where it has none. Places that share a name also get their ids."""
    ids = table["id"]
    names = table.get("name", ids).fillna(ids)
    if "name" not in table or names.is_unique:
        return names
    namesakes = ids.groupby(names.to_numpy()).transform("nunique") > 1
    return names.mask(namesakes, names + " [" + ids.astype("str") + "]")


def read_places(table: Table, system: IndicatorSystem) -> Places:
    """Every row of the table, with ids that are present and unique within a year."""
    values = np.column_stack([_in_units_of_its_limits(table, each) for each in system.indicators])
    notes = tuple(table.describe())
    if system.id is None:
        system = replace(system, id=_naming_column(table, system))
        notes = (*notes, f"No id is named, so the column '{system.id}' names the places.")
    columns = {role: name for role in ("id", "name", "time", "region") if (name := getattr(system, role))}
    keys = pd.DataFrame({role: table.labels(name).str.strip().array for role, name in columns.items()})
    identity = [role for role in ("id", "time") if role in keys]
    for role in identity:
        if (absent := keys[role].fillna("").eq("").to_numpy()).any():
            rows = listing(table.frame.index[absent])
            raise UserError(f"{table.name}, column '{columns[role]}': has no value in row {rows}.")
    if "time" in keys:
        keys["time"] = times = in_order(keys["time"], f"{table.name}, column '{system.time}'")
        if times.dtype == "category":
            notes = (*notes, f"The periods are taken in this order: {listing(times.cat.categories)}.")
    _check_unique(keys[identity], table, columns["id"])
    places = Places(keys, values, np.isnan(values), system, table.name, notes)
    return _with_one_spelling(places) if "time" in keys else places


def _with_one_spelling(places: Places) -> Places:
    """Ids such as Ayr and AYR are one place, unless they appear in the same period."""
    keys, ids = places.keys, respelled(places.keys["id"])[0]
    ids = ids.mask(ids.isin(ids[keys.assign(id=ids).duplicated(["id", "time"])]), keys["id"])
    changes = ("'" + keys["id"] + "' as '" + ids + "'")[ids != keys["id"]].unique()
    if not len(changes):
        return places
    note = f"Ids that differ only in spelling are one place, so read {listing(changes)}."
    return replace(places, keys=keys.assign(id=ids)).warning(note)


def _in_units_of_its_limits(table: Table, indicator: Indicator) -> np.ndarray:
    """A cell of 40% is read as 0.4, while its limit may be written as 40."""
    values, limits = table.numbers(indicator.name).to_numpy(), indicator.best or indicator.standards
    signed = indicator.percent, table.column(indicator.name) in table.percentages
    if not (limits and any(signed)):
        return values
    # Ten lies halfway between the two readings, as a ratio.
    in_percent = all(signed) or np.abs(limits).max() > 10 * pd.Series(values).abs().mean()
    return (100 * values).round(10) if in_percent else values


def _naming_column(table: Table, system: IndicatorSystem) -> str:
    taken = {table.find(name) for name in (system.time, system.region) if name}
    texts = [name for name in table.frame.select_dtypes(exclude="number") if name not in taken]
    time = [table.column(system.time)] if system.time else []
    unique = (name for name in texts if not table.frame.duplicated([name, *time]).any())
    if column := table.find("id") or next(chain(unique, texts), None):
        return column
    raise UserError(
        f"{table.name}: which column names the places? Name it as the id (for efficiency: id=<column>). "
        "In a sheet of indicators, give that column a row with the direction 'id'."
    )


def _check_unique(identity: pd.DataFrame, table: Table, column: str) -> None:
    repeated = identity[identity.duplicated()]
    if repeated.empty:
        return
    first = repeated.iloc[0]
    rows = listing(table.frame.index[identity.eq(first).all(axis=1).to_numpy()])
    also = table.frame.index[(identity.duplicated() & ~identity.eq(first).all(axis=1)).to_numpy()]
    others = f" Other ids repeat in {counted(len(also), 'row')}: {listing(also)}." if len(also) else ""
    year, advice = (
        (f" within {first['time']}", "")
        if "time" in identity
        else (
            "",
            " If the rows are years, add 'time: <column>' to the indicators (efficiency: time=).",
        )
    )
    raise UserError(
        f"{table.name}, column '{column}': the id '{first['id']}' is repeated{year}, "
        f"in rows {rows}.{others}{advice}"
    )
