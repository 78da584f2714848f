"""The table that every verb works on, and the function that reads one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted
from urbanlab.tables.reading.formats.kinds import is_parquet, read_sheets
from urbanlab.tables.reading.formats.typed import from_frame, from_parquet
from urbanlab.tables.reading.layout.sheets import gather
from urbanlab.tables.reading.layout.tidy import Cells
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import name_key, numbers_as_text
from urbanlab.tables.reading.values.amounts import Decimal, as_numbers
from urbanlab.tables.reading.values.assembly import assemble
from urbanlab.tables.reading.values.columns import Fault
from urbanlab.tables.reading.values.numbers import read_numbers

__all__ = ["ReadOptions", "Table", "read_table"]

_DETECT = ReadOptions()
_TITLE_ROWS = 20


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of float64 or text, indexed by each row's number in the file.

    Where years were stacked, a row of the file gives several rows here, so the index repeats.
    """

    frame: pd.DataFrame
    name: str
    notes: tuple[str, ...] = ()
    faults: Mapping[str, Fault] = field(default_factory=dict)  # raised only if the column is used

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str = "the table", text: Iterable[str] = ()) -> "Table":
        """A DataFrame as a table, with its rows numbered from 1."""
        return _typed(from_frame(frame, name), name, text, Decimal())

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.frame.columns:
            found.setdefault(name_key(name), []).append(name)
        return found

    def find(self, name: str) -> str | None:
        """The one column of that name, whatever its case and padding."""
        if name in self.frame.columns:
            return name
        alike = self._by_key.get(name_key(str(name)), [])
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> str:
        """Like `find`, but a missing column is an error that offers the nearest name."""
        found = self.find(name)
        if found is not None:
            return found
        error = unknown("column", name, self.frame.columns, where=self.name)
        for row, *cells in self.frame.head(_TITLE_ROWS).select_dtypes("str").fillna("").itertuples(name=None):
            if name_key(str(name)) in map(name_key, cells):
                raise UserError(f"{error} If row {row} holds the column names, set the option header={row}.")
        raise error

    def numbers(self, name: str) -> pd.Series:
        """A column as finite numbers or NaN. True and false count as 1 and 0."""
        name = self.column(name)
        if name in self.faults:
            raise self._error(name, self.faults[name])
        column = self.frame[name]
        if column.dtype != np.float64:
            cells = pa.array(
                column.replace({"True": "1", "False": "0"}).to_numpy(), pa.string(), from_pandas=True
            )
            found = as_numbers(cells, read_numbers(cells), Decimal())
            if found.fault:
                raise self._error(name, found.fault)
            column = pd.Series(found.values, column.index, name=name)
        if (infinite := np.isinf(column.to_numpy())).any():
            at = int(infinite.argmax())
            raise self._error(
                name, Fault(at, f"'{column.iloc[at]}' is infinite. Correct it, or empty the cell.")
            )
        return column

    def labels(self, name: str) -> pd.Series:
        """A column as text, with 3.0 written as 3."""
        column = self.frame[self.column(name)]
        if column.dtype != np.float64:
            return column
        return pd.Series(
            pd.array(numbers_as_text(column.to_numpy()), dtype="str"), column.index, name=column.name
        )

    def indicators(self, names: Iterable[str]) -> pd.DataFrame:
        """Columns fit to compute on: finite numbers or NaN, or text that is truly categories."""
        frame = self.frame[[self.column(name) for name in names]]
        infinite = np.isinf(frame.select_dtypes("number")).any()
        for name in [*(name for name in frame.columns if name in self.faults), *infinite.index[infinite]]:
            self.numbers(name)
        return frame

    def describe(self) -> list[str]:
        """A few lines on what was read, and what was left out and why."""
        rows, columns = self.frame.shape
        numbers = sum(kind == np.float64 for kind in self.frame.dtypes)
        missing = int(self.frame.isna().to_numpy().sum())
        size = f"{counted(rows, 'row')}, {counted(columns, 'column')} ({numbers:,} of numbers)"
        return [f"{self.name}: {size}, {counted(missing, 'missing value')}.", *self.notes]

    def _error(self, name: str, fault: Fault) -> UserError:
        stacked = "year" in self.frame.columns and not self.frame.index.is_unique
        year = f" ({self.labels('year').iloc[fault.position]})" if stacked else ""
        return UserError(
            f"{self.name}, column '{name}', row {self.frame.index[fault.position]}{year}: {fault.problem}"
        )


def read_table(path: str | Path, options: ReadOptions = _DETECT, text: Iterable[str] = ()) -> Table:
    """Read a text, Excel, OpenDocument, HTML or Parquet table. The columns named in `text` stay as typed."""
    path = Path(path).expanduser()
    name = path.name
    try:
        if is_parquet(path):
            return _typed(from_parquet(path, name), name, text, Decimal(options.decimal_mark))
        sheets, separator = read_sheets(path, name, options.encoding)
        return _typed(gather(sheets, name, options), name, text, Decimal(options.decimal_mark, separator))
    except MemoryError:
        raise UserError(f"{path} does not fit in the memory that is free.") from None
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _typed(cells: Cells, name: str, text: Iterable[str], decimal: Decimal) -> Table:
    frame, notes, faults = assemble(cells.names, cells.columns, cells.rows, tuple(text), decimal)
    return Table(frame, name, (*cells.notes, *notes), faults)
