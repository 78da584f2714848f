"""Which rows above the data hold the column names."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.layout.vocabulary import FOOTNOTE, REGION, SCALE, TITLE, are_units, year_in
from urbanlab.tables.reading.text import matches
from urbanlab.tables.reading.values.numbers import read_numbers

_SAMPLE_ROWS = 60
_STUB = re.compile(r"\((?:Labels|Codes)\)$")  # Eurostat names the columns of places on a row of their own


@dataclass(frozen=True)
class Header:
    """Positions in a grid: titles come before `rows`, and the body starts at `end`."""

    rows: list[int]
    end: int
    numeric: np.ndarray  # the columns that start with more numbers than words


class _Top:
    """The first rows of a grid, with the kind of each cell, by row and then column."""

    def __init__(self, grid: Grid, start: int) -> None:
        self.grid = grid.take(np.arange(min(len(grid), start + _SAMPLE_ROWS)))
        readings = read_numbers(pa.concat_arrays(self.grid.columns))
        shape = self.grid.filled.shape
        self.filled = self.grid.filled.T
        units = readings.units.dictionary_encode().indices.fill_null(-1).to_numpy().reshape(shape)
        # In a column of `1 Beijing`, `2 Tianjin` and so on, what follows the number is no unit.
        named = (units >= 0) & (np.count_nonzero(np.diff(np.sort(units)), axis=1) > 3)[:, None]
        self.number = (readings.is_number.reshape(shape) & ~named).T
        self.word = (readings.is_word.reshape(shape) | named).T
        self.bare = self.number & (units < 0).T
        self.count = self.filled.sum(axis=1)
        like_data = self.number.any(axis=1) & (self.count > 1) & ~matches(self.grid.columns[0], FOOTNOTE)
        self.widest = int(self.count[like_data].max() if like_data.any() else self.count.max())

    def texts(self, row: int, columns: np.ndarray) -> list[str]:
        return [
            self.grid.columns[column][row].as_py() for column in np.flatnonzero(columns & self.filled[row])
        ]

    def numeric_below(self, row: int) -> np.ndarray:
        numbers, words = self.number[row + 1 :].sum(axis=0), self.word[row + 1 :].sum(axis=0)
        return (numbers > 0) & (numbers >= words)

    def touches_next(self, row: int) -> bool:
        return bool(self.grid.rows[row + 1] - self.grid.rows[row] == 1)

    def is_title(self, row: int) -> bool:
        """A title, a unit line, or a `key, value` line of an export."""
        texts = self.texts(row, self.filled[row])
        first, *others = np.flatnonzero(self.filled[row])
        if not others:
            heads_columns = year_in(texts[0]) and first > self.filled[row:].any(axis=0).argmax()
            return self.widest > 1 and not heads_columns
        if TITLE.match(texts[0]) or (len(texts) == 2 and TITLE.match(texts[1])):
            # `# city, gdp` is still the header if no other follows.
            numeric = self.numeric_below(row + 1)
            names_follow = numeric.any() and self.word[row + 1 :, numeric].all(axis=1).any()
            return bool(names_follow or len(texts) < self.widest)
        wider = row + int(np.argmax(self.count[row:] > 2))
        if others != [first + 1] or wider == row or self.widest <= 2:
            return False
        return self.grid.columns[first][wider].as_py() not in (None, texts[0]) and self.has_names(wider)

    def has_names(self, row: int) -> bool:
        """Whether the row has words, years or a count where the rows below have numbers."""
        numeric = self.numeric_below(row)
        texts = self.texts(row, numeric & self.bare[row])
        # One word among fractions is more likely a slip in a row of data.
        if self.word[row, numeric].sum() > any("." in text or "," in text for text in texts):
            return True
        if texts in ([], ["0"]) and self.word[:row, numeric].any():
            return False
        counts = texts == [str(n) for n in range(len(texts))] or texts == [
            str(n + 1) for n in range(max(3, len(texts)))
        ]
        return counts or all(map(year_in, texts))

    def is_units(self, row: int, numeric: np.ndarray) -> bool:
        return are_units(self.texts(row, numeric & self.word[row]))

    def is_scales(self, row: int, numeric: np.ndarray) -> bool:
        """Units that read as numbers, such as `10000 persons`, or `1000` beside `%`."""
        texts, numbers = self.texts(row, numeric), self.texts(row, numeric & self.number[row])
        return all(map(SCALE.fullmatch, numbers)) and not all(map(str.isdigit, texts)) and are_units(texts)

    def continues(self, row: int, numeric: np.ndarray) -> bool:
        """Whether a row belongs to the header that the row above is part of."""
        used = self.filled[row:].sum(axis=0) > 0
        above, cells = self.grid.cells(row - 1), self.grid.cells(row)
        label = int(np.argmax(used))
        unlabelled = cells[label] in (None, above[label])
        names_above = self.texts(row - 1, used)
        gaps_above = len(set(names_above)) < used[label + 1 :].sum() + self.filled[row - 1, label]
        numbers, words = self.texts(row, numeric & self.bare[row]), self.texts(row, numeric & self.word[row])
        if (
            not numeric[label]
            and (unlabelled or self.is_units(row, ~numeric))
            and self.is_scales(row, numeric)
        ):
            return True
        if numbers:
            under_groups = unlabelled and gaps_above and len(numbers) > 1
            return all(map(year_in, numbers)) and (under_groups or cells[label] == above[label] is not None)
        if not words and _STUB.search(cells[label] or ""):
            return True
        if self.count[row] == 1 and cells[label] and row > 1 and not self.filled[:row, label].any():
            # pandas writes the name of the index on a row of its own. Headings would come again.
            return not (self.count[row + 1 :] == 1).any() and not re.match(REGION, str(cells[label]))
        if not words or (self.count[row] == 1 and not unlabelled):
            return False
        all_named = len(words) == numeric.sum() > 1 and len(set(words)) > 1
        return unlabelled or all_named or self.is_units(row, numeric)


def find_header(grid: Grid, stated: int | None) -> Header:
    """The header is the first wide row that is no title, with the rows that touch it and hold no data."""
    if stated == 0:
        return Header([], 0, _Top(grid, 0).numeric_below(-1))
    if stated is None:
        top = _Top(grid, 0)
        first = last = _first_wide_row(top)
        while first and top.touches_next(first - 1) and not top.is_title(first - 1):
            first -= 1
    elif stated in grid.rows:
        first = last = int(np.searchsorted(grid.rows, stated))
        top = _Top(grid, first)
    else:
        raise UserError(f"{grid.name}: header={stated} names an empty row. The first row is number 1.")
    while last + 2 < len(top.count) and top.continues(last + 1, top.numeric_below(last + 1)):
        last += 1
    return Header(list(range(first, last + 1)), last + 1, top.numeric_below(last))


def _first_wide_row(top: _Top) -> int:
    wide = (row for row in range(len(top.count)) if 2 * top.count[row] > top.widest and not top.is_title(row))
    row = next(wide, 0)
    if top.has_names(row):
        below = row + 1
        numeric = top.numeric_below(below)
        set_apart = (
            below < len(top.count)
            and not top.touches_next(row)
            and top.filled[below, top.filled[row].argmax()]
        )
        if (
            set_apart
            and numeric.any()
            and top.word[below, numeric].all()
            and not top.is_units(below, numeric)
        ):
            return below
        return row
    # A header with an empty corner, or with few names, is too narrow to have been found.
    if row and (top.numeric_below(row - 1) & top.filled[row - 1])[1:].any() and top.has_names(row - 1):
        return row - 1
    raise UserError(
        f"{top.grid.name}: {top.grid.list_rows([row])} holds numbers where column names are expected. "
        "Give the row of the names with the option header, or header=0 if there is none."
    )
