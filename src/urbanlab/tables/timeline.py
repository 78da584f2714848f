"""Periods as steps on a line, so that one can be counted on from another."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.tables.periods import in_order

Label = int | float | str

_YEAR = r"(1[5-9]\d\d|2[01]\d\d)"
_PARTS = {12: "month", 4: "quarter", 2: "half-year"}
_MARKS = {4: r"(?i)q|季|trim|(?<![a-z])t(?![a-z])", 2: r"(?i)(?<![a-z])[hs](?![a-z])|半"}
_EMPTIEST = 20


class Calendar(NamedTuple):
    """Periods as counts of one unit, and the way back."""

    counts: np.ndarray
    unit: str
    cycle: int
    """The units after which seasons repeat."""
    label: Callable[[int], Label]


@dataclass(frozen=True, eq=False)
class Timeline:
    """Evenly spaced steps from a table's first period, of which some may have no row.

    Examples
    --------
    >>> line = Timeline.of(["2019 Q4", "2019 Q3", "2020 Q2"], "sales.csv")
    >>> line.steps, line.season, line.labels([5])
    (array([1, 0, 3]), 4, ['2020 Q4'])
    """

    steps: np.ndarray
    """Each row's."""
    calendar: Calendar
    stride: int
    """The calendar's units in a step."""

    @classmethod
    def of(cls, periods: Sequence[object] | np.ndarray, where: str, even: bool = True) -> "Timeline":
        """A step is the commonest distance between periods. If not `even`, it is whatever fits them all."""
        rows, names = pd.factorize(pd.Series(periods, dtype="str"))
        calendar = _calendar(pd.Series(names), where)
        distances, often = np.unique(np.diff(np.unique(calendar.counts)), return_counts=True)
        stride = int(distances[often.argmax()] if even else np.gcd.reduce(distances)) if len(often) else 1
        phases = pd.Series(calendar.counts % stride)
        if (off := phases != phases.mode()[0]).any():
            raise UserError(
                f"{where}: the periods are uneven. Most are {counted(stride, calendar.unit)} apart, but not "
                f"{listing(names[off])}. Leave those out, or number the periods 1, 2, 3 to take them as even."
            )
        steps = (calendar.counts - calendar.counts.min()) // stride
        if steps.max() > _EMPTIEST * len(names):
            ends = names[steps.argmin()], names[steps.argmax()]
            raise UserError(
                f"{where}: {len(names):,} periods are too few to span from {ends[0]} to {ends[1]} "
                f"in steps of {counted(stride, calendar.unit)}. Is one of them mistyped?"
            )
        return cls(steps[rows], calendar, stride)

    def span(self, steps: int) -> str:
        return counted(steps * self.stride, self.calendar.unit)

    @property
    def step(self) -> str:
        return self.span(1)

    @property
    def season(self) -> int:
        """The steps after which seasons repeat, or 1."""
        return 1 if self.calendar.cycle % self.stride else self.calendar.cycle // self.stride

    def count(self, step: int) -> int:
        """The calendar's count at that step, which is the same in any table."""
        return int(self.calendar.counts.min() + step * self.stride)

    def labels(self, steps: Sequence[int] | np.ndarray) -> list[Label]:
        """The periods at those steps, written as the table writes them."""
        distinct, rows = np.unique(steps, return_inverse=True)
        written = [self.calendar.label(self.count(step)) for step in distinct]
        return [written[row] for row in rows]

    def label(self, step: int) -> Label:
        return self.labels([step])[0]


def _calendar(names: pd.Series, where: str) -> Calendar:
    if found := _dates(names):
        return found
    ordered = in_order(names, where)
    if ordered.dtype.kind in "iuf":
        return _numbers(ordered.to_numpy(float))
    if found := _numbered(ordered.astype("str")):
        return found
    raise UserError(
        f"{where}: the periods {listing(names)} cannot be counted on. "
        "Write them all in one way, such as 2020, 2020-Q1, 2020-01 or 2020-01-31."
    )


def _numbers(numbers: np.ndarray) -> Calendar:
    """Years, a count, years with a fraction, or a year and its month or quarter, as 201911 and 2019.4."""
    if not (numbers % 1).any():
        counts = numbers.astype(np.int64)
        for shift, cycle in ((100, 12), (10, 4)):
            year, part = np.divmod(counts, shift)
            if year.min() >= 1500 and year.max() < 2200 and part.min() >= 1 and part.max() <= cycle:
                return _in_years(year, part, cycle, lambda year, part, by=shift: year * by + part)
        return Calendar(counts, "year" if 1000 < counts.min() <= counts.max() < 2200 else "period", 1, int)
    year, tenths = np.divmod((numbers * 10).round(3), 10)
    if set(tenths) <= {1, 2, 3, 4}:
        return _in_years(year, tenths, 4 if tenths.max() > 2 else 2, lambda year, part: year + part / 10)
    # Months may be counted from their start or their middle, and rounded.
    for start in (0, 0.5):
        if np.abs((months := numbers * 12 - start) - months.round()).max() < 0.13:
            return Calendar(months.round().astype(np.int64), "month", 12, partial(_fraction, start))
    return Calendar((numbers * 1000).round().astype(np.int64), "thousandth", 1, lambda n: n / 1000)


def _fraction(start: float, month: int) -> float:
    return round((month + start) / 12, 4)


def _numbered(names: pd.Series) -> Calendar | None:
    """Text that differs only in its numbers, as `FY2019`, `2019/20` and `Q4 2019`."""
    shapes, digits = names.str.replace(r"\d+", "0", regex=True), names.str.findall(r"\d+")
    if shapes.nunique() > 1 or len(digits[0]) not in (1, 2):
        return None
    texts, words = np.array(digits.tolist()).T, shapes[0].split("0")
    columns, widths = texts.astype(np.int64), np.char.str_len(texts).min(axis=1)

    def write(*numbers: int) -> str:
        padded = (f"{number:0{width}d}" for number, width in zip(numbers, widths, strict=True))
        return "".join(word + number for word, number in zip(words, [*padded, ""], strict=True))

    if len(columns) == 1:
        return _numbers(columns[0].astype(float))._replace(label=write)
    modulus = 10 ** int(widths[1])
    if widths[0] == 4 and len(spans := set((columns[1] - columns[0]) % modulus)) == 1:
        span = int(spans.pop())
        return Calendar(columns[0], "year", 1, lambda year: write(year, (year + span) % modulus))
    order = 1 if columns[0].max() > columns[1].max() else -1
    year, part = columns[::order]
    cycle = next((cycle for cycle, mark in _MARKS.items() if re.search(mark, shapes[0])), None)
    cycle = cycle or (int(part.max()) if part.max() in (2, 4) and widths.min() == 1 else 12)
    if part.min() < 1 or part.max() > cycle:
        return None
    return _in_years(year, part, cycle, lambda *numbers: write(*numbers[::order]))


def _in_years(year: np.ndarray, part: np.ndarray, cycle: int, write: Callable[..., Label]) -> Calendar:
    counts = (year * cycle + part - 1).astype(np.int64)
    return Calendar(counts, _PARTS[cycle], cycle, lambda n: write(n // cycle, n % cycle + 1))


def _dates(names: pd.Series) -> Calendar | None:
    """Whole dates, ISO weeks, and months by name. Of two readings, the one with the more even steps."""
    if names.str.fullmatch(rf"{_YEAR}-?W\d\d").all():
        form = "%G-W%V" if "-" in names[0] else "%GW%V"
        return _of_dates(pd.DatetimeIndex(pd.to_datetime(names + "1", format=f"{form}%u")), form)
    forms = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y年%m月%d日", "%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%Y %b"]
    forms += [mark.join((*pair, "%Y")) for mark in "/.-" for pair in (("%d", "%m"), ("%m", "%d"))]
    forms += filter(None, [guess_datetime_format(names[0]) if ":" in names[0] else None])
    readings = []
    for form in forms if not names[0].isdigit() or len(names[0]) == 8 else ():
        with suppress(ValueError):
            readings.append(_of_dates(pd.DatetimeIndex(pd.to_datetime(names, format=form)), form))
    return min(readings, key=lambda each: len(set(np.diff(np.sort(each.counts)))), default=None)


def _of_dates(dates: pd.DatetimeIndex, form: str) -> Calendar:
    last, months = dates.max(), (dates.year * 12 + dates.month).to_numpy(np.int64)
    hours = ((dates.tz_localize(None) - pd.Timestamp(0)) // pd.Timedelta(hours=1)).to_numpy(np.int64)
    days = hours // 24
    apart = set(np.diff(np.sort(days)).tolist())

    def calendar(counts: np.ndarray, unit: str, cycle: int) -> Calendar:
        def write(count: int) -> str:
            date = last + pd.DateOffset(**{f"{unit}s": count - int(counts.max())})
            ends = unit == "month" and dates.is_month_end.all()
            return (date + pd.offsets.MonthEnd(0) if ends else date).strftime(form)

        return Calendar(counts, unit, cycle, write)

    if len(set(months)) == len(dates) and apart != {28}:
        return calendar(months, "month", 12)
    if 0 in apart:
        return calendar(hours, "hour", 24)
    return calendar(days // 7, "week", 52) if len(set(days % 7)) == 1 else calendar(days, "day", 7)
