"""What the stages hand on: a `Grid` from `formats` to `layout`, and `Columns` to `values`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.text import flags, list_rows, matches, numbers_as_text, trimmed

Line = list[str]
"""A row as a spreadsheet shows it, with "" for an empty cell."""


@dataclass(frozen=True)
class Cells:
    """One column: its text, null where there is none, and the numbers that the file stores as numbers."""

    text: pa.Array | None = None
    numbers: Any = None  # floats of NumPy or Arrow, NaN or null where there is none
    categorical: bool = False  # the file says that the text is no number

    @classmethod
    def stacked(cls, parts: Iterable["Cells | None"], sizes: Iterable[int]) -> "Cells":
        """One part under another, with empty cells for a part that is None."""
        whole = [part or cls(pa.nulls(size, pa.string())) for part, size in zip(parts, sizes, strict=True)]
        return cls(pa.concat_arrays([p.text for p in whole]), np.concatenate([p.stored for p in whole]))

    def take(self, rows: np.ndarray | slice) -> "Cells":
        text = (
            None
            if self.text is None
            else self.text[rows]
            if isinstance(rows, slice)
            else self.text.take(rows)
        )
        return Cells(text, None if self.numbers is None else self.stored[rows], self.categorical)

    @cached_property
    def stored(self) -> np.ndarray:
        return np.full(len(self.text or ()), np.nan) if self.numbers is None else np.asarray(self.numbers)

    @cached_property
    def shown(self) -> pa.Array:
        if self.numbers is None:
            return self.text
        numbers = numbers_as_text(self.stored)
        return numbers if self.text is None else pc.coalesce(self.text, numbers)

    @property
    def filled(self) -> np.ndarray:
        has_text = self.text is not None and flags(self.text.is_valid())
        return np.asarray(has_text | (self.numbers is not None and ~np.isnan(self.stored)))


@dataclass(frozen=True)
class Grid:
    """A sheet before anything is known of its layout. No row is wholly empty."""

    name: str
    columns: list[Cells]
    rows: np.ndarray  # each row's number in the file, from 1
    indented: np.ndarray  # which rows start with spaces
    spans: Mapping[tuple[int, int], int]  # (row number, column) -> merged width
    fields: np.ndarray | None  # in a text file, how many fields each row has

    @classmethod
    def of(cls, name: str, raw: list[Cells], first_row: int, spans: Any = None, fields: Any = None) -> "Grid":
        raw = raw or [Cells(pa.nulls(0, pa.string()))]
        columns = [Cells(trimmed(cells.text), cells.numbers) for cells in raw]
        filled = np.array([cells.filled for cells in columns])
        indented = matches(raw[filled.any(axis=1).argmax()].text, "^[ \u3000\xa0]")
        grid = cls(name, columns, np.arange(len(indented)) + first_row, indented, spans or {}, fields)
        return grid.take(np.flatnonzero(filled.any(axis=0)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, at: np.ndarray) -> "Grid":
        """The rows at these rising positions."""
        rows = slice(at[0], at[-1] + 1) if len(at) and at[-1] - at[0] < len(at) else at  # spares a copy
        columns, fields = (
            [c.take(rows) for c in self.columns],
            None if self.fields is None else self.fields[at],
        )
        return Grid(self.name, columns, self.rows[at], self.indented[at], self.spans, fields)

    def above(self, other: "Grid") -> "Grid":
        """This sheet with another under it."""
        pairs = zip_longest(self.columns, other.columns)
        columns = [Cells.stacked(pair, (len(self), len(other))) for pair in pairs]
        rows, indented = np.r_[self.rows, other.rows + self.rows[-1]], np.r_[self.indented, other.indented]
        spans = {(row + self.rows[-1], at): width for (row, at), width in other.spans.items()}
        return Grid(self.name, columns, rows, indented, {**self.spans, **spans}, None)

    def lines(self, at: Iterable[int]) -> list[Line]:
        rows = np.fromiter(at, np.int64)
        shown = (cells.take(rows).shown.fill_null("").to_pylist() for cells in self.columns)
        return list(map(list, zip(*shown, strict=True)))

    def listed(self, at: Sequence[int] | np.ndarray) -> str:
        return list_rows(zip(self.rows[at], map(first_cell, self.lines(at)), strict=True))


@dataclass(frozen=True)
class Sheets:
    """The sheets of a file by name, each read when it is called."""

    grids: dict[str, Callable[[], Grid]]
    hidden: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Columns:
    """Named columns with one row for each observation, not yet typed."""

    cells: dict[str, Cells]
    rows: np.ndarray
    notes: tuple[str, ...] = ()
    printed: bool = False  # laid out for print, and so likely to have totals
    descriptions: Mapping[str, str] = field(
        default_factory=dict
    )  # Stata's or SPSS's labels, or whole headers
    positions: Mapping[int, str] = field(default_factory=dict)  # by a sheet's columns, counted from 1
    separator: str | None = ","  # of a text file; a workbook has none
    mark: str | None = None  # the decimal mark of the numbers that came from text


def first_cell(line: Line) -> str:
    return next(filter(None, line), "")
