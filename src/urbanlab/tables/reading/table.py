"""The table that every verb works on, and the function that reads one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown


@dataclass(frozen=True)
class ReadOptions:
    """What settles an ambiguous file."""

    sheet: str | int | None = None
    header: int | None = None
    encoding: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Table:
    """Columns of float64 or text, indexed by each row's number in the file."""

    frame: pd.DataFrame
    name: str
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str = "the table", text: Iterable[str] = ()) -> "Table":
        """A user's DataFrame as a table."""
        frame = frame.rename(columns=str)
        numeric = set(frame.select_dtypes("number").columns) - set(text)
        return cls(frame.astype({c: "float64" if c in numeric else "str" for c in frame}), name)

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its case and padding."""
        if name in self.frame.columns:
            return name
        key = name.strip().casefold()
        return next((c for c in self.frame.columns if c.strip().casefold() == key), None)

    def column(self, name: str) -> str:
        """Like `find`, but a missing column is an error that offers the nearest name."""
        found = self.find(name)
        if found is None:
            raise unknown("column", name, list(self.frame.columns), where=self.name)
        return found

    def numbers(self, name: str) -> pd.Series:
        """A column as finite numbers or NaN."""
        cells = self.frame[self.column(name)]
        values = pd.to_numeric(cells, errors="coerce").astype("float64")
        bad = cells[cells.notna() & ~np.isfinite(values)]
        if len(bad):
            raise UserError(
                f"{self.name}, column {cells.name!r}, row {bad.index[0]}: "
                f"'{bad.iloc[0]}' is not a finite number."
            )
        return values

    def labels(self, name: str) -> pd.Series:
        """A column as text, with 3.0 written as 3."""
        cells = self.frame[self.column(name)]
        if cells.dtype != "float64":
            return cells
        return cells.astype("str").str.removesuffix(".0")

    def indicators(self, names: Iterable[str]) -> pd.DataFrame:
        """Columns fit for a model: finite numbers or NaN, or true categories as text."""
        frame = self.frame[[self.column(name) for name in names]]
        numeric = frame.select_dtypes("number")
        for name in numeric.columns[np.isinf(numeric.to_numpy()).any(axis=0)]:
            self.numbers(name)
        return frame

    def describe(self) -> list[str]:
        """A few lines on what was read."""
        rows, columns = self.frame.shape
        return [f"{self.name}: {rows:,} rows, {columns:,} columns", *self.notes]


def read_table(
    path: str | Path, options: ReadOptions = ReadOptions(), text: Iterable[str] = ()
) -> Table:
    """Read a CSV, Excel or Parquet file. Columns named in `text` stay as typed."""
    path, text = Path(path), tuple(text)
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    types = dict.fromkeys(text, "str")
    if path.suffix == ".parquet":
        frame = pd.read_parquet(path)
    elif path.suffix in {".xlsx", ".xls", ".ods"}:
        frame = pd.read_excel(path, engine="calamine", dtype=types)
    else:
        frame = pd.read_csv(path, dtype=types, encoding=options.encoding)
    return Table.of(frame.set_axis(range(2, len(frame) + 2)), path.name, text)
