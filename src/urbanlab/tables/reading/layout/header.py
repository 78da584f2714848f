"""Which rows above the data hold the column names."""

from itertools import compress

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid, Line
from urbanlab.tables.reading.values.formatting import Kind, kind_of, split
from urbanlab.tables.reading.vocabulary import are_units, says, year_in

_SAMPLE_ROWS = 60


class Top:
    """The first rows of a sheet, with the kind of each cell."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        kinds = np.array([bytes(map(kind_of, line)) for line in lines]).view(np.uint8)
        kinds = kinds.reshape(len(lines), -1)
        for at in np.flatnonzero((kinds == Kind.AMOUNT).sum(axis=0) > 3):
            # In a column of `1 Beijing`, `2 Tianjin` and so on, what follows the number is no unit.
            if len({found.unit for line in lines if (found := split(line[at]))}) > 4:
                kinds[kinds[:, at] == Kind.AMOUNT, at] = Kind.WORD
        self.filled, self.bare, self.word = kinds != Kind.EMPTY, kinds == Kind.NUMBER, kinds == Kind.WORD
        self.number, self.count = self.bare | (kinds == Kind.AMOUNT), self.filled.sum(axis=1)
        data = self.number.any(axis=1) & (self.count > 1) & [not says(line[0], "footnote") for line in lines]
        self.widest = int(self.count[data].max() if data.any() else self.count.max())

    def texts(self, row: int, columns: np.ndarray) -> list[str]:
        return list(compress(self.lines[row], columns & self.filled[row]))

    def numeric_below(self, row: int) -> np.ndarray:
        """The columns that go on with no fewer numbers than words."""
        numbers, words = self.number[row + 1 :].sum(axis=0), self.word[row + 1 :].sum(axis=0)
        return (numbers > 0) & (numbers >= words)

    def is_title(self, row: int) -> bool:
        """A cell alone, a line that reads like a title, or a `key, value` line of an export."""
        texts, (first, *others) = self.texts(row, self.filled[row]), np.flatnonzero(self.filled[row])
        if not others:
            return self.widest > 1 and not (year_in(texts[0]) and self.filled[row:, :first].any())
        if says(texts[0], "title") or (len(texts) == 2 and says(texts[1], "title")):
            words = self.word[row + 1 :, self.numeric_below(row + 1)]  # `# city, gdp` may be the only header
            return len(texts) < self.widest or bool(words.size and words.all(axis=1).any())
        wider = row + int(np.argmax(self.count[row:] > 2))
        is_pair = others == [first + 1] and wider > row and self.widest > 2
        return is_pair and self.lines[wider][first] not in ("", texts[0]) and self.has_names(wider)

    def has_names(self, row: int) -> bool:
        """Whether the row has words, years or a count where the rows below have numbers."""
        numeric = self.numeric_below(row)
        numbers = self.texts(row, numeric & self.bare[row])
        # One word among fractions is more likely a slip in a row of data.
        if self.word[row, numeric].sum() > any("." in text or "," in text for text in numbers):
            return True
        if numbers in ([], ["0"]) and self.word[:row, numeric].any():
            return False
        return _count(numbers, 0) or (len(numbers) > 2 and _count(numbers, 1)) or all(map(year_in, numbers))

    def numbers_columns(self, row: int) -> bool:
        """`(1), (2), (3)`, or `甲, 1, 2`."""
        label, *cells = texts = self.texts(row, self.filled[row])
        if len(texts) > 1 and all(says(text, "bracketed") for text in texts):
            return _count([text[1:-1] for text in texts], 1)
        is_name = self.numeric_below(row)[0] or label != self.lines[row][0] or self.lines[row + 1][0] == "乙"
        return not is_name and says(label, "column_one") and _count(cells or [""], 1 + ("1" in label))

    def continues(self, row: int) -> bool:
        """Whether a row belongs to the header that the row above is part of."""
        numeric, used = self.numeric_below(row), self.filled[row:].any(axis=0)
        corner = int(used.argmax())
        label, above = self.lines[row][corner], self.lines[row - 1][corner]
        unlabelled, cells = label in ("", above), self.texts(row, numeric)
        numbers, words = (self.texts(row, numeric & kind[row]) for kind in (self.bare, self.word))
        if not numeric[corner] and (unlabelled or are_units([label])):
            scales = all(says(text, "scale") for text in self.texts(row, numeric & self.number[row]))
            if scales and are_units(cells) and not all(map(str.isdigit, cells)):
                return True  # units that read as numbers, such as `10000 persons`
        if numbers:
            groups = len(set(self.texts(row - 1, used))) < used.sum() - (not above) and len(numbers) > 1
            return unlabelled and all(map(year_in, numbers)) and (groups or bool(label))
        if self.count[row] == 1 and label and row > 1 and not self.filled[:row, corner].any():
            # pandas writes the name of the index on a row of its own. Headings would come again.
            return not (self.count[row + 1 :] == 1).any() and not says(label, "region", "province")
        if not words or (self.count[row] == 1 and not unlabelled):
            return says(label, "stub")
        return unlabelled or are_units(words) or (len(words) == numeric.sum() and len(set(words)) > 1)


def _count(texts: list[str], start: int) -> bool:
    return texts == [str(start + n) for n in range(len(texts))]


def is_simple(lines: list[Line], width: int) -> bool:
    """Whether the first line alone names the columns, and data follow in the first `width` of them."""
    if not all(lines[0][1:]) or not all(map(any, lines)):
        return False
    top = Top([line[:width] for line in lines])
    is_data = top.number[1].any() and not (top.continues(1) or top.numbers_columns(1))
    return bool(is_data and top.count[0] > 1 and top.has_names(0) and not top.is_title(0))


def find_header(grid: Grid, stated: int | None) -> tuple[Top, range]:
    """The first wide row that is no title, with the rows that touch it and hold no data."""
    if stated and stated not in grid.rows:
        raise UserError(f"{grid.name}: header={stated} names an empty row. The first row is number 1.")
    first = last = int(np.searchsorted(grid.rows, stated or 0))
    top, touches = Top(grid.lines(range(min(len(grid), first + _SAMPLE_ROWS)))), np.diff(grid.rows) == 1
    if stated == 0:
        return top, range(0)
    if stated is None:
        last = next((r for r, n in enumerate(top.count) if 2 * n > top.widest and not top.is_title(r)), 0)
        if not top.has_names(last):
            # A header with an empty corner, or with few names, is too narrow to have been found.
            if not (last and top.texts(last - 1, top.numeric_below(last - 1)) and top.has_names(last - 1)):
                raise UserError(
                    f"{grid.name}: {grid.listed([last])} holds numbers where column names are expected. "
                    "Give their row with the option header, or header=0 if there is none."
                )
            last -= 1
        elif last + 2 < len(top.lines) and not touches[last] and top.lines[last + 1][0]:
            numeric = top.numeric_below(last + 1)  # a title with commas is set apart from the names
            if numeric.any() and top.word[last + 1, numeric].all():
                last += not are_units(top.texts(last + 1, numeric))
        first = last
        while first and touches[first - 1] and not top.is_title(first - 1):
            first -= 1
    while last + 2 < len(top.lines) and (top.continues(last + 1) or top.numbers_columns(last + 1)):
        last += 1
    return top, range(first, last + 1)
