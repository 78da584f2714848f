"""The numbers of a column that was typed by hand or dressed for print, or what keeps it from being read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.core.wording import listing
from urbanlab.tables.reading.grid import shortened
from urbanlab.tables.reading.text import among, flags, matches
from urbanlab.tables.reading.values.columns import Column, Fault, as_text
from urbanlab.tables.reading.values.numbers import Readings
from urbanlab.tables.reading.values.signs import FLAG, WITHHELD

_UNCLEAR = "Write the number meant."
_UNDECIDED = "Say which is meant with the option decimal=point or decimal=comma."


@dataclass(frozen=True)
class Decimal:
    """What is known of a file's decimal mark."""

    stated: str | None = None
    separator: str | None = ","  # of a text file's cells
    seen: frozenset[str] = frozenset()

    def mark(self, own: set[str]) -> str | None:
        """The mark of a column, from its own cells before the file's. Between semicolons both are common."""
        marks = list(self.stated or own or self.seen or "." * (self.separator != ";"))
        return marks[0] if len(marks) == 1 else None

    @property
    def is_assumed(self) -> bool:
        """Nothing speaks for the point: no option, no value, and no commas between the cells."""
        return not (self.stated or self.seen or self.separator == ",")


def as_numbers(cells: pa.Array, readings: Readings, decimal: Decimal) -> Column:
    """The numbers of a column; or its text, with the first thing that is wrong."""
    mark, units = decimal.mark(readings.marks), _units(readings)
    values = readings.values(mark or ".")
    flagged = bool(units) and all(re.match(FLAG, spellings[0]) for spellings in units)
    flagged &= len(units) > 1 or (readings.is_number & flags(readings.units.is_null())).any()
    units = [] if flagged else units
    for rows, problem in _doubts(cells, readings, decimal, values, units):
        if rows.any():
            at = int(rows.argmax())
            return Column(as_text(cells).values, Fault(at, f"'{shortened(cells[at].as_py())}' {problem}"))

    assumed = readings.ambiguous.any() and not (decimal.stated or readings.marks)
    notes = {
        f"Read without the unit '{shortened(units[0][0]) if units else ''}'": len(units) == 1,
        "Read without flags such as p for provisional": flagged,
        f"Read as withheld, so missing, where it says {listing(cells.filter(readings.is_word).unique())}": (
            readings.is_word.any()
        ),
        "Multiplied out, as 3万 is 30000 and 12k is 12000": readings.multiplied.any(),
        "Read so that △3 and ▲3 are -3": (values < 0).any() and matches(cells, "^[△▲]").any(),
        "Read so that 1.234 is 1234 and 1,234 is 1.234 (see the option decimal)": assumed and mark == ",",
        "Read so that 1,234 is 1234 (see the option decimal)": (
            assumed and mark == "." and not decimal.seen and matches(cells, ",").any()
        ),
    }
    return Column(values, notes=tuple(note for note, holds in notes.items() if holds))


def _units(readings: Readings) -> list[list[str]]:
    """The spellings of each unit, such as `floor` and `Floors`, the commonest first."""
    found: dict[str, list[str]] = {}
    counts = pc.value_counts(readings.units.drop_null()).to_pylist()
    for unit in (count["values"] for count in sorted(counts, key=lambda count: -count["counts"])):
        key = unit.lower().removesuffix(".").removesuffix("s") if len(unit) > 3 else unit
        found.setdefault(key, []).append(unit)
    return list(found.values())


def _doubts(
    cells: pa.Array, readings: Readings, decimal: Decimal, values: np.ndarray, units: list[list[str]]
) -> Iterator[tuple[np.ndarray, str]]:
    """Each way in which numbers could be misread, with the cells that it would affect."""
    withheld = among(cells, WITHHELD) & readings.is_number.any()
    yield readings.is_word & ~withheld, "is not a number. Correct it, or empty the cell."
    with_unit = flags(readings.units.is_valid())
    if len(units) > 1:
        others = with_unit & ~among(readings.units, units[0])
        yield others, f"is not in the unit of the other rows, '{units[0][0]}'. Convert it."
    # 987 beside 12.345 looks like a count.
    like_counts = decimal.is_assumed and not readings.marks and (readings.comma > readings.point).any()
    if decimal.mark(readings.marks) is None or (like_counts and (values[~readings.ambiguous] >= 10).any()):
        yield readings.ambiguous, f"could hold a decimal mark or a thousands separator. {_UNDECIDED}"
    if readings.marks == {".", ","} and not decimal.stated and matches(cells, "[.,][0-9]+[.,]").any():
        yield np.isnan(readings.point) & readings.is_number, f"is written unlike the other rows. {_UNDECIDED}"

    def gap(lower: np.ndarray, upper: np.ndarray) -> tuple[float, float]:
        """The largest size among some cells and the smallest among others; NaN if either has none."""
        low, high = np.abs(values[lower & readings.is_number]), np.abs(values[upper & readings.is_number])
        return (float(low.max()), float(high.min())) if low.any() and len(high) else (np.nan, np.nan)

    low, high = gap(~with_unit, with_unit)
    if units == [["%"]] and low < 1 < high:
        yield with_unit, "is a percentage, and the other rows look like fractions. Convert it."
    low, high = gap(with_unit, ~with_unit)
    if 100 * low < high:
        yield with_unit, "is far below the other rows, which lack its unit. Convert it."
    low, high = gap(~readings.multiplied, readings.multiplied)
    if 100 * low < high:
        yield readings.multiplied, "is far above the other rows, which may share its unit. Convert it."
    low, high = gap(values < 0, values >= 0)
    if low <= high:
        yield matches(cells, "^[0-9,]+00-$"), f"could be a negative number or an upper bound. {_UNCLEAR}"
    if (values < 0).any() and matches(cells, "^[-−][0-9]").any():
        yield matches(cells, "^[△▲]"), f"could be a rise or a negative number. {_UNCLEAR}"
