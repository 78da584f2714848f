"""Which rows under the header are not observations. In doubt, a row stays."""

import re
from itertools import compress

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid, Line, first_cell
from urbanlab.tables.reading.layout.headings import find_headings
from urbanlab.tables.reading.text import among
from urbanlab.tables.reading.values.formatting import Kind, kind_of
from urbanlab.tables.reading.values.numbers import read_numbers
from urbanlab.tables.reading.vocabulary import are_units, says, year_in

_FOOT_ROWS = 60


class SecondTableError(UserError):
    def __init__(self, body: Grid, row: int) -> None:
        super().__init__(
            f"{body.name}: {body.listed([row])} starts a second table, with other columns. "
            "Put the tables side by side, or on a sheet each."
        )
        above = range(max(row - 5, 0), row)
        marks = [
            at
            for at, line in zip(above, body.lines(above), strict=True)
            if says(first_cell(line), "continued")
        ]
        self.continued_at = int(body.rows[marks[0]]) if marks else None


class Rows:
    """The body of a table sorted into observations, headings and the rest, with a note on each kind."""

    def __init__(self, body: Grid, numeric: np.ndarray, titles: list[Line], header: list[Line]) -> None:
        self.body, self.numeric = body, numeric
        self.kept = np.ones(len(body), bool)
        self.headings: dict[int, str] = {}
        self.notes: list[str] = []
        self.valueless = self._without_numbers()
        # Only these can be anything but data, so only these are looked at one by one.
        odd = self.valueless | (np.arange(len(body)) >= len(body) - _FOOT_ROWS)
        for column, name in {next(compress(enumerate(line), line)) for line in header}:
            odd |= among(body.columns[column].shown, [name])
        self.lines = dict(zip(np.flatnonzero(odd).tolist(), body.lines(np.flatnonzero(odd)), strict=True))

        self._leave_out("a repeated header", self._pages(titles, header))
        self._leave_out("footnotes", self._footnotes())
        if numeric.any():
            printed = bool(titles) or len(header) > 1 or not self.kept.all()
            empty = {row: line for row, line in self.lines.items() if self.valueless[row] and self.kept[row]}
            units = [row for row, line in empty.items() if self._holds_units(row, line)]
            names = {row: line for row, line in empty.items() if row not in units}
            data = np.flatnonzero(~self.valueless & self.kept)
            found = find_headings(body, numeric, names, data, printed, len(header) > 1)
            found += [row for row in units if row and empty[row][0] and not numeric[0]]
            self.headings |= {row: first_cell(empty[row]) for row in found}
            self._leave_out("headings", sorted(found))
            self._leave_out("units", units)
            self._note("Kept, though with no values", [r for r in names if self.kept[r] and self._is_lone(r)])

    def _note(self, what: str, rows: list[int]) -> None:
        if rows:
            self.notes.append(f"{what}: {self.body.listed(rows)}.")

    def _leave_out(self, reason: str, rows: list[int]) -> None:
        self._note(f"Left out as {reason}", [row for row in rows if self.kept[row]])
        self.kept[rows] = False

    def _is_lone(self, row: int) -> bool:
        return row in self.lines and sum(map(bool, self.lines[row])) == 1 < len(self.numeric)

    def _without_numbers(self) -> np.ndarray:
        """Each column rules out the rows that it has numbers in, so one or two columns are usually enough."""
        rows = np.arange(len(self.body))
        for cells in compress(self.body.columns, self.numeric):
            if len(rows) and (left := cells.take(rows)).filled.any():
                rows = rows[~read_numbers(left).is_number]
        return np.isin(np.arange(len(self.body)), rows)

    def _pages(self, titles: list[Line], header: list[Line]) -> list[int]:
        """The header again, and the titles above it. One that has changed, as by its year, heads its rows."""
        spelled = {_letters(line) for line in header if sum(map(bool, line)) > 1 or len(header) > 1}
        found = [row for row, line in self.lines.items() if _letters(line) in spelled]
        again = {r for r, line in self.lines.items() if header and line[0] == header[0][0] != ""}
        for row in sorted(again.difference(found)):
            cells = list(filter(None, compress(self.lines[row], self.numeric)))
            dated = all(map(year_in, (*cells, *compress(header[0], self.numeric))))
            if len(cells) > 1 and (dated or {*map(kind_of, cells)} == {Kind.WORD}) and not are_units(cells):
                raise SecondTableError(self.body, row)
        shapes = {re.sub(r"\d", "", _letters(line)): line for line in titles}
        for start in sorted(set(found) - {row + 1 for row in found}):
            above = range(max(start - len(titles) - 3, 0), start)
            for row, line in reversed(list(zip(above, self.body.lines(above), strict=True))):
                self.lines[row], title = line, shapes.get(re.sub(r"\d", "", _letters(line)))
                is_aside = says(first_cell(line), "aside", "continued", "title") and self.valueless[row]
                if not (title or is_aside or (row == start - 1 and self._is_lone(row))):
                    break
                found.append(row)
                if line != title and not is_aside:
                    self.headings[row] = " ".join(filter(None, line))
        return sorted(found)

    def _footnotes(self) -> list[int]:
        """Rows that say they are notes, and the rows at the foot from the first that reads like one."""
        empty = [r for r in self.lines if self.valueless[r] and (self.numeric.any() or self._is_lone(r))]
        foot, wordy, texts = len(self.body), set(empty), {row: first_cell(self.lines[row]) for row in empty}
        found = [r for r in empty if says(texts[r], "footnote", *["aside", "continued"] * self._is_lone(r))]
        while foot - 1 in wordy or (foot > 1 and foot - 1 in self.lines and self._is_numbered_note(foot - 1)):
            foot -= 1
        rows = range(max(foot, len(self.body) - _FOOT_ROWS), len(self.body))
        start = next((r for r in rows if r in found or r not in wordy or self._is_remark(r, foot)), rows.stop)
        return sorted({*found, *range(start, rows.stop)})

    def _is_numbered_note(self, row: int) -> bool:
        """A note whose commas are not quoted can put a year among the numbers."""
        label, cells = self.lines[row][0], list(compress(self.lines[row], self.numeric))
        has_words = any(kind_of(cell) in (Kind.WORD, Kind.AMOUNT) for cell in cells)
        is_note = says(label, "footnote") or (has_words and says(f"{label}:", "footnote"))
        return is_note and not says(self.body.lines([0])[0][0], "footnote")

    def _is_remark(self, row: int, foot: int) -> bool:
        line, text, lone = self.lines[row], first_cell(self.lines[row]), self._is_lone(row)
        if not lone and all(compress(line, self.numeric)):
            return self._is_numbered_note(row)
        if self.numeric[line.index(text)]:
            return lone and (says(text, "remark") or kind_of(text) == Kind.WORD)
        names = self.body.columns[line.index(text)].shown[:foot][:999].drop_null().to_pylist() or [""]
        # A program that writes a place with no values still writes its separators.
        unpadded = self.body.fields is not None and self.body.fields[row] == 1 < self.body.fields[0]
        is_phrase = unpadded and " " in text and len(text) > max(map(len, names))
        steps = np.diff(self.body.rows[: row + 1])
        set_apart = self.numeric.any() and row > 0 and steps[-1] > steps[:-1].max(initial=1)
        looks_odd = says(text, "remark") and not says(names[0], "remark")
        return bool(looks_odd or (lone and (is_phrase or set_apart)))

    def _holds_units(self, row: int, line: Line) -> bool:
        """Units where numbers belong, or a first row of nothing but dashes."""
        words = [cell for cell in compress(line, self.numeric) if kind_of(cell) == Kind.WORD]
        is_rule = row == 0 and not self.numeric.all() and all(says(cell, "dash") for cell in line)
        return is_rule or are_units(words, known=bool(row and line[0] and not self.numeric[0]))


def _letters(line: Line) -> str:
    """A row without the spacing, punctuation and translations that differ from page to page."""
    return re.sub(r"(?<=[^\0-\u2000])[^\w|]+[a-z]{3}[^|\u2000-\uffff]*|[^\w|]", "", "|".join(line).casefold())
