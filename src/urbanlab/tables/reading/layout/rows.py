"""Which rows under the header are not observations. In doubt, a row stays."""

import re
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.layout.headings import find_headings, named_groups
from urbanlab.tables.reading.layout.totals import find_totals
from urbanlab.tables.reading.layout.vocabulary import (
    ASIDE,
    COLUMN_NUMBER,
    FOOTNOTE,
    REMARK,
    are_units,
    year_in,
)
from urbanlab.tables.reading.text import flags, matches
from urbanlab.tables.reading.values.numbers import plain_numbers, read_numbers

_FOOT_ROWS = 60
_LABEL_COLUMNS = 6
_WORD = re.compile("[A-Za-z]{4}")


class Rows:
    """The body of a table sorted into observations, headings and the rest, with a note on each kind."""

    def __init__(self, body: Grid, numeric: np.ndarray) -> None:
        self.body, self.numeric = body, numeric
        self.kept = np.ones(len(body), bool)
        self.headings = np.zeros(len(body), bool)
        self.notes: list[str] = []
        used = np.flatnonzero(body.filled.any(axis=1))
        self.labels = [int(column) for column in used if column == used[0] or not numeric[column]][
            :_LABEL_COLUMNS
        ]

    def sort(self, header: list[list[str | None]], titled: bool) -> None:
        valueless = self._without_numbers()
        lone = valueless & (self.body.filled.sum(axis=0) == 1) & (len(self.body.columns) > 1)
        repeated = self._repeated(header)
        self._leave_out("a repeated header", repeated)
        self._leave_out("column numbers", self._column_numbers())
        self._leave_out("footnotes", self._footnotes(valueless, lone))
        if not self.numeric.any():
            return
        # A table dressed for print is likely to have totals and headings. A clean one is not.
        dressed = titled or len(header) > 1 or not self.kept.all()
        totals = find_totals(self.body, self.numeric, self.labels, ~valueless & self.kept, dressed)
        dressed |= bool(totals.sure.any())
        self._leave_out("totals", totals.sure | (totals.by_numbers_only & dressed))
        units, labelled = self._units(valueless & self.kept)
        valued, others = ~valueless & self.kept, valueless & self.kept & ~units
        headings = find_headings(self.body, self.numeric, lone & others, valued, dressed, len(header) > 1)
        if not headings.any() and (others & ~lone).any():
            named = named_groups(self.body, self.numeric, self.labels[0], others)
            headings = find_headings(self.body, self.numeric, named, valued, dressed, len(header) > 1)
        self.headings = headings | (units & labelled) | (lone & self.kept & np.append(repeated[1:], False))
        self._leave_out("headings", self.headings)
        self._leave_out("units", units)
        self._note("Kept, as the numbers are not a sum of other rows", totals.by_name_only)
        self._note("Kept, though equal to the sum of all other rows", totals.by_numbers_only & self.kept)
        self._note("Kept, though with no values", lone & self.kept)

    def _note(self, what: str, rows: np.ndarray) -> None:
        if rows.any():
            self.notes.append(f"{what}: {self.body.list_rows(np.flatnonzero(rows))}.")

    def _leave_out(self, reason: str, rows: np.ndarray) -> None:
        self._note(f"Left out as {reason}", rows & self.kept)
        self.kept &= ~rows

    def _without_numbers(self) -> np.ndarray:
        """Each column rules out the rows that it has numbers in, so one or two columns are usually enough."""
        rows = np.arange(len(self.body))
        for column in np.flatnonzero(self.numeric):
            if self.body.filled[column, rows].any():
                cells = self.body.columns[column].take(rows)
                plain = plain_numbers(cells)
                rows = rows[~read_numbers(cells).is_number if plain is None else np.isnan(plain)]
        return np.isin(np.arange(len(self.body)), rows)

    def _repeated(self, header: list[list[str | None]]) -> np.ndarray:
        repeated = np.zeros(len(self.body), bool)
        for cells in header:
            named = [(self.body.columns[column], name) for column, name in enumerate(cells) if name]
            alike = np.flatnonzero(flags(pc.equal(*named[0])) & (len(named) > 1))
            if not len(alike):
                continue
            same = np.all([flags(pc.equal(column.take(alike), name)) for column, name in named], axis=0)
            repeated[alike[same]] = True
            if sum(bool(year_in(name)) for _, name in named) > 1:
                self._refuse_other_years(alike[~same][:_FOOT_ROWS], [bool(year_in(name)) for name in cells])
        return repeated

    def _refuse_other_years(self, rows: np.ndarray, dated: list[bool]) -> None:
        for row in rows:
            years = [
                cell for cell, is_dated in zip(self.body.cells(row), dated, strict=True) if is_dated and cell
            ]
            if years and all(map(year_in, years)):
                raise UserError(
                    f"{self.body.name}: {self.body.list_rows([row])} starts a second table, of other years. "
                    "Put the tables side by side, or on a sheet each."
                )

    def _column_numbers(self) -> np.ndarray:
        """A first row of `(1), (2), (3)`, or of `1, 2, 3` where names are expected or after `甲`."""
        label, *cells = filter(None, self.body.cells(0))
        first = COLUMN_NUMBER.fullmatch(label)
        counts = [found and int(found[1]) for found in map(COLUMN_NUMBER.fullmatch, cells)]
        start = 2 if first and first[1] == "1" else 1
        in_place_of_name = label in ("甲", "栏次") or (start == 2 and not self.numeric[self.labels[0]])
        in_place_of_name &= "乙" not in self.body.columns[self.labels[0]][1:2].to_pylist()
        bracketed = not any(map(str.isdigit, cells))
        found = np.zeros(len(self.body), bool)
        found[0] = len(cells) + (label == "(1)") > 1 and counts == list(range(start, start + len(cells)))
        return found & (bracketed or in_place_of_name)

    def _footnotes(self, valueless: np.ndarray, lone: np.ndarray) -> np.ndarray:
        """Rows that say they are notes, and the rows at the foot from the first that reads like one."""
        names = self.body.columns[self.labels[0]]
        says_so = matches(names, FOOTNOTE)
        for row in np.flatnonzero(matches(names, "(?i)^(?:note|source)s?$"))[-_FOOT_ROWS:]:
            # With no colon it could be a name, unless words follow in place of numbers.
            says_so[row] = any(
                _WORD.search(cell or "") for cell in compress(self.body.cells(row), self.numeric)
            )
        empty = valueless if self.numeric.any() else lone
        # A note whose commas are not quoted can put a year among the numbers, but never starts the data.
        wordy = empty | (says_so & (empty[0] or not says_so[0]))
        footnotes = says_so & empty
        footnotes[lone] |= matches(names.filter(lone), ASIDE)
        start = max(len(wordy) - _FOOT_ROWS, np.flatnonzero(~wordy).max(initial=0) + 1)
        for row in range(start, len(wordy)):
            if says_so[row] or self._is_remark(row, start, lone[row]):
                footnotes[row:] = True
                break
        return footnotes

    def _is_remark(self, row: int, foot: int, lone: bool) -> bool:
        text, column = self.body.first_cell(row), int(self.body.filled[:, row].argmax())
        if not lone and self.body.filled[self.numeric, row].all():
            return False
        if self.numeric[column]:
            return bool(lone and (REMARK.match(text) or read_numbers(pa.array([text])).is_word[0]))
        names = self.body.columns[column][:foot]
        looks_odd = REMARK.match(text) and not REMARK.match(names[0].as_py() or "")
        # A program that writes a place with no values still writes its separators.
        unpadded = self.body.fields is not None and self.body.fields[row] == 1 < self.body.fields[:foot].min()
        is_phrase = unpadded and " " in text and len(text) > (pc.max(pc.utf8_length(names)).as_py() or 0)
        steps = np.diff(self.body.rows[: row + 1])
        set_apart = self.numeric.any() and steps[-1] > steps[:-1].max(initial=1)
        return bool(looks_odd or (lone and (is_phrase or set_apart)))

    def _units(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows with units, or only dashes and no name, in the number columns; and those that have a name."""
        units, labelled = np.zeros((2, len(self.body)), bool)
        at = np.flatnonzero(rows)
        if len(at):
            first = self.labels[0]
            labelled[at] = self.body.filled[first, at] & ~self.numeric[first] & (at > 0)
            cells = pa.concat_arrays(
                [self.body.columns[column].take(at) for column in np.flatnonzero(self.numeric)]
            )
            is_word = read_numbers(cells).is_word.reshape(-1, len(at))
            for row in np.flatnonzero(is_word.any(axis=0)):
                words = cells.take(np.flatnonzero(is_word[:, row]) * len(at) + row)
                units[at[row]] = are_units(words.to_pylist(), known=labelled[at[row]])
            texts = "".join(
                self.body.columns[column][0].as_py() or "" for column in np.flatnonzero(~self.numeric)
            )
            has_names = self.body.filled[~self.numeric].any()
            units[0] |= rows[0] and has_names and not is_word[:, 0].any() and not texts.strip("-:")
        return units, labelled
