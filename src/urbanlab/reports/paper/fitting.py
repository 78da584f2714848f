"""A table as text, with the size of type and the widths at which it fits a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import nlargest
from unicodedata import east_asian_width

import pandas as pd

from urbanlab.reports.cells import column_texts, is_amount

# In ems. Text wraps beyond the first, and may be squeezed to the second.
_LONG_TEXT, _LEAST_TEXT = 24.0, 9.0
_MOST_LINES, _MOST_NAMING = 4, 2
_ADVANCES = {
    " .,:;'’ijl|[]": 0.28,
    "-Ifrst()": 0.39,
    "acegovzJ0123456789": 0.5,
    "S": 0.56,
    "BCEFLPTZw": 0.72,
    "m%": 0.84,
    "MW—…": 1.03,
}


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    cells: list[str]
    numeric: bool

    @classmethod
    def of(cls, header: object, values: pd.Series) -> "Column":
        cells = [" ".join(text.split()) for text in column_texts(values)]
        return cls(" ".join(str(header).split()), cells, is_amount(values))

    @cached_property
    def longest(self) -> float:
        """The width of the widest cell, in ems."""
        likely = nlargest(20, set(self.cells), key=lambda cell: (len(cell.encode(errors="replace")), cell))
        return max(map(width, likely), default=0)

    @property
    def roomy(self) -> float:
        return max(self.tight, min(self.longest, _LONG_TEXT), min(width(self.header), _LEAST_TEXT))

    @cached_property
    def tight(self) -> float:
        """The width with the header and long text wrapped."""
        word = min(max(map(width, self.header.split()), default=0) + 0.2, _LEAST_TEXT)
        wrapped = min(max(self.longest / _MOST_LINES, _LEAST_TEXT), _LONG_TEXT / 2)
        return max(word, self.longest if self.numeric else min(self.longest, wrapped), 1)


@dataclass(frozen=True)
class Paper:
    """A page's width and the least gap between columns, in points, and a size of type.

    `stretch` is that font's width against `width`'s.
    """

    room: float
    size: float
    gap: float
    stretch: float = 1

    def needs(self, ems: Sequence[float]) -> float:
        return sum(ems) * self.size * self.stretch + self.gap * (len(ems) - 1)

    def holds(self, columns: Sequence[Column]) -> bool:
        return self.needs([column.tight for column in columns]) <= self.room

    def widths(self, columns: Sequence[Column]) -> list[float]:
        """In points. Room to spare goes to the columns that would wrap."""
        tight, roomy = [column.tight for column in columns], [column.roomy for column in columns]
        wanted = self.needs(roomy) - self.needs(tight)
        share = min(max(self.room - self.needs(tight), 0) / wanted, 1) if wanted else 0
        scale = self.size * self.stretch
        return [scale * (least + share * (most - least)) for least, most in zip(tight, roomy, strict=True)]


def columns_of(frame: pd.DataFrame) -> list[Column]:
    return [Column.of(header, values) for header, values in frame.items()]


def fit(columns: Sequence[Column], papers: Sequence[Paper]) -> tuple[Paper, list[list[Column]]]:
    """The first paper that holds the table, or else the last, with parts that repeat the rows' names."""
    paper = next((paper for paper in papers if paper.holds(columns)), papers[-1])
    naming = _naming(columns)
    parts = [list(naming)]
    for column in columns[len(naming) :]:
        if len(parts[-1]) > len(naming) and not paper.holds([*parts[-1], column]):
            parts.append(list(naming))
        parts[-1].append(column)
    return paper, parts


def width(text: str) -> float:
    """In ems of a roman type, erring on the wide side."""
    return sum(map(_advance, text))


def _naming(columns: Sequence[Column]) -> Sequence[Column]:
    """The first column, and the second too where the first is a rank or does not tell the rows apart."""
    first = columns[0]
    ranked = first.numeric and len(columns) > 1 and not columns[1].numeric
    return columns[: _MOST_NAMING if ranked or len(set(first.cells)) < len(first.cells) else 1]


@cache
def _advance(sign: str) -> float:
    if east_asian_width(sign) in "WF":
        return 1
    return next((ems for signs, ems in _ADVANCES.items() if sign in signs), 0.56 if sign.islower() else 0.8)
