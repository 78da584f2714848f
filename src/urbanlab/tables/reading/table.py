"""The table that every verb works on, and the function that reads one."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.tables.aggregates.rows import find_aggregates
from urbanlab.tables.missing import blank_codes
from urbanlab.tables.reading.formats.files import read_file
from urbanlab.tables.reading.formats.typed import from_frame
from urbanlab.tables.reading.grid import Cells, Columns
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import name_key, numbers_as_text, shortened
from urbanlab.tables.reading.values.amounts import Decimal, as_numbers
from urbanlab.tables.reading.values.assembly import assemble
from urbanlab.tables.reading.values.columns import Fault
from urbanlab.tables.reading.values.numbers import read_numbers

__all__ = ["ReadOptions", "Table", "read_table"]

log = logging.getLogger(__name__)

_DETECT = ReadOptions()


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of float64 or text, indexed by each row's number in the file.

    Where years were stacked, a row of the file gives several rows here, so the index repeats.
    """

    frame: pd.DataFrame
    name: str
    notes: tuple[str, ...] = ()
    faults: Mapping[str, Fault] = field(default_factory=dict)  # raised only if the column is used
    percentages: frozenset[str] = frozenset()  # the columns where 0.05 was typed as 5%
    descriptions: Mapping[str, str] = field(
        default_factory=dict
    )  # Stata's or SPSS's labels, or whole headers
    positions: Mapping[int, str] = field(default_factory=dict)  # by a sheet's columns, counted from 1
    shapes: Any = None  # a map's GeoSeries, by the same row numbers

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        name: str = "the table",
        text: Iterable[str] = (),
        options: ReadOptions = _DETECT,
    ) -> "Table":
        """A DataFrame as a table, with its rows numbered from 1."""
        return _typed(from_frame(frame, name), name, options, _naming(text))

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {name: name_key(name) for name in self.frame.columns}

    def find(self, name: str) -> str | None:
        """The one column of that name, whatever its case and padding."""
        if name in self._keys:
            return name
        wanted = name_key(str(name))
        alike = [column for column, key in self._keys.items() if key == wanted]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> str:
        """The column with that name, or else the one that starts so: `人口 全市` fits `人口(万人) 全市`."""
        if (found := self.find(name)) is not None:
            return found
        wanted, labels = name_key(str(name)), [(c, name_key(label)) for c, label in self.descriptions.items()]
        for start in (re.escape(wanted), ".*".join(map(re.escape, map(name_key, str(name).split())))):
            start += r"(?!\d)" * wanted[-1:].isdigit()  # x1 is not short for x10
            fitting = list({c: None for c, key in (*self._keys.items(), *labels) if re.match(start, key)})
            if wanted and len(fitting) == 1:
                log.info("%s: '%s' is the column '%s'.", self.name, name, fitting[0])
                return fitting[0]
            if wanted and fitting:
                raise UserError(
                    f"{self.name}: '{name}' could be the columns {listing(map(repr, fitting))}. "
                    "Add a word that tells them apart."
                )
        raise UserError(f"{self._as_a_value(name) or unknown('column', name, self._keys, where=self.name)}")

    def _as_a_value(self, name: str) -> str | None:
        """The cause, if a cell holds the name that no column has."""
        for column in self.frame.columns[:20]:
            cells = self.labels(column).head(10_000).dropna()
            rows = cells.index[cells.str.casefold() == str(name).casefold()]
            where = f"{self.name}: unknown column '{name}'. It is a value of the column '{column}'"
            if len(rows) > 1:
                return f"{where}. To make a column of each value, use pivot in a recipe for urbanlab panel."
            if len(rows) and rows[0] < 30:
                return f"{where}. If row {rows[0]} holds the column names, set the option header={rows[0]}."
        return None

    def numbers(self, name: str) -> pd.Series:
        """A column as finite numbers or NaN. True and false count as 1 and 0."""
        name = self.column(name)
        column, fault = self.frame[name], self.faults.get(name)
        if not fault and column.dtype != np.float64:
            text = pa.array(
                column.replace({"True": "1", "False": "0"}).to_numpy(), pa.string(), from_pandas=True
            )
            found = as_numbers(text, read_numbers(Cells(text)), Decimal())
            column, fault = pd.Series(found.numbers, column.index, float, name), found.fault
        if not fault and (infinite := np.isinf(column.to_numpy())).any():
            at = int(infinite.argmax())
            fault = Fault(at, f"'{column.iloc[at]}' is infinite. Correct it, or empty the cell.")
        if fault:
            stacked = "year" in self.frame.columns and not self.frame.index.is_unique
            year = f" ({self.labels('year').iloc[fault.position]})" if stacked else ""
            row = self.frame.index[fault.position]
            raise UserError(f"{self.name}, column '{name}', row {row}{year}: {fault.problem}")
        return column

    def labels(self, name: str) -> pd.Series:
        """A column as text, with 3.0 written as 3."""
        column = self.frame[self.column(name)]
        if column.dtype != np.float64:
            return column
        return pd.Series(pd.array(numbers_as_text(column.to_numpy()), "str"), column.index, name=column.name)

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


def read_table(path: str | Path, options: ReadOptions = _DETECT, text: Iterable[str] = ()) -> Table:
    """Read a table's file of any known format. The columns named in `text` stay as typed."""
    path, as_typed = Path(path).expanduser(), _naming(text)
    return _typed(read_file(path, options, as_typed), path.name, options, as_typed)


def _naming(names: Iterable[str]) -> Callable[[str], bool]:
    """Whether a column has one of these names, alone or before a translation or unit."""
    keys = {name_key(str(name)) for name in names}
    return lambda name: bool(keys) and not keys.isdisjoint(map(name_key, (name, re.split("[ (（]", name)[0])))


def _typed(source: Columns, name: str, options: ReadOptions, as_typed: Callable[[str], bool]) -> Table:
    typed, notes = assemble(source, options, as_typed), list(source.notes)
    codes = blank_codes(list(typed.numbers), typed.block, options.missing, options.find_codes)
    if not options.keep_rows:
        # A column of codes is faulty for the word Total, and still names the rows.
        first, texts = next(iter(typed.columns)), typed.texts.items()
        labels = {key: text for key, text in texts if key == first or not typed.columns[key].fault}
        aggregates, found = find_aggregates(labels, typed.numbers, source.rows, source.printed)
        notes += found
        if aggregates.any():
            kept = np.flatnonzero(~aggregates)
            cells = {key: column.take(kept) for key, column in source.cells.items()}
            source = replace(source, cells=cells, rows=source.rows[kept])
            typed = assemble(source, options, as_typed)
            codes = blank_codes(list(typed.numbers), typed.block, options.missing, options.find_codes)
    notes += codes
    noted: dict[str, list[str]] = {}
    for key, column in typed.columns.items():
        for note in column.notes:
            noted.setdefault(note, []).append(shortened(key))
    notes += [f"{note}: {listing(which)}." for note, which in noted.items()]
    faults = {key: column.fault for key, column in typed.columns.items() if column.fault}
    percentages = frozenset(key for key, column in typed.columns.items() if column.percent)
    frame = typed.frame(source.rows)
    return Table(frame, name, tuple(notes), faults, percentages, source.descriptions, source.positions)
