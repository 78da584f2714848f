"""A table seen through an indicator system: who each row is, and its indicators as numbers."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.tables.indicators.system import IndicatorSystem
from urbanlab.tables.periods import in_order
from urbanlab.tables.reading.table import Table


@dataclass(frozen=True)
class Places:
    keys: pd.DataFrame
    """`id`, then `name`, `time` and `region` where the system has them, by position in the table."""
    values: np.ndarray
    """A row per place and a column per indicator."""
    missing: np.ndarray
    """Which values the table lacks. They are NaN until `filled`."""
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
        note = f"{rows.sum():,} left out for {reason}: {listing(self.labels[rows])}."
        return replace(self.select(~rows), notes=(*self.notes, note))

    def weight_table(self, weights: np.ndarray) -> pd.DataFrame:
        columns = {
            "indicator": self.system.names,
            "weight": weights,
            "group": [indicator.group for indicator in self.system.indicators],
            "direction": np.where(self.system.benefit, "benefit", "cost"),
            "basis": np.where(np.isnan(self.system.given_weights), "entropy", "given"),
            "filled": self.missing.sum(axis=0),
        }
        return pd.DataFrame(columns)

    def filled(self) -> "Places":
        """A missing value takes its indicator's median over these places: of its year, where possible."""
        if not self.missing.any():
            return self
        counts = pd.Series(self.missing.sum(axis=0), self.system.names)
        if empty := listing(counts.index[counts == len(self)]):
            raise UserError(f"{self.table_name}: none of the {len(self):,} places has a value for {empty}.")
        values = frame = pd.DataFrame(self.values)
        if "time" in self.keys:
            values = frame.fillna(frame.groupby(self.keys["time"].to_numpy()).transform("median"))
        columns = listing(f"{name} ({count:,})" for name, count in counts.items() if count)
        rule = "their indicator's median" + (" of the year" if "time" in self.keys else "")
        note = (
            f"Missing values filled with {rule}: {counts.sum():,}, in {columns}. "
            f"They belong to {listing(self.labels[self.missing.any(axis=1)])}."
        )
        return replace(self, values=values.fillna(frame.median()).to_numpy(), notes=(*self.notes, note))


def names_of(table: pd.DataFrame) -> pd.Series:
    """Each row's `name`, or its `id` where it has none."""
    return table.get("name", table["id"]).fillna(table["id"])


def read_places(table: Table, system: IndicatorSystem) -> Places:
    """Every row of the table, with ids that are present and unique within a year."""
    values = np.column_stack([table.numbers(name).to_numpy() for name in system.names])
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
    return Places(keys, values, np.isnan(values), system, table.name, notes)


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
    others = f" Ids also repeat in {counted(len(repeated) - 1, 'more row')}." if len(repeated) > 1 else ""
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
