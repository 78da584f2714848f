"""Whether a column holds numbers or text, and what keeps it from being numbers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.dates import iso_dates
from urbanlab.tables.reading.grid import shortened
from urbanlab.tables.reading.numbers import Readings, plain_numbers, read_numbers
from urbanlab.tables.reading.text import among, blanked, flags, matches, tidy_text
from urbanlab.tables.reading.vocabulary import MISSING_ANYWHERE, MISSING_SIGNS

_EXACT = 2**53
_PROBE = 1000
_UNDECIDED = "Say which is meant with the option decimal=point or decimal=comma."


@dataclass(frozen=True)
class Fault:
    """Why a column that is mostly numbers could not be read as numbers."""

    position: int
    problem: str


@dataclass(frozen=True)
class Column:
    values: np.ndarray | pa.Array
    fault: Fault | None = None
    note: str | None = None  # said of all the columns that share it


@dataclass(frozen=True)
class Decimal:
    """What is known of a file's decimal mark."""

    stated: str | None = None
    seen: frozenset[str] = frozenset()
    usual: str | None = "."  # none in a file separated by semicolons, where both marks are common


def as_text(cells: pa.Array) -> Column:
    """Text or codes. `NA` and `None` can be categories, so they stay."""
    cells = blanked(cells, among(cells, MISSING_ANYWHERE))
    if matches(cells, "(?i)^(?:true|false)$").sum() == len(cells) - cells.null_count:
        cells = pc.ascii_title(cells)
    dates = iso_dates(cells)
    note = "Kept as typed, as the day or the month could come first" if len(dates) > 1 else None
    return Column(dates[0] if len(dates) == 1 else tidy_text(cells), note=note)


def first_look(cells: pa.Array) -> Column | np.ndarray | Readings:
    """Settle what can be settled without the other columns. Plain numbers come as an array."""
    plain = plain_numbers(cells)
    if plain is None and len(cells) > _PROBE and not _sample_has_numbers(cells):
        return as_text(cells)
    readings = read_numbers(cells) if plain is None else None
    if readings is not None and not _mostly_numbers(cells, readings):
        return as_text(cells) if (flags(cells.is_valid()) & ~among(cells, MISSING_SIGNS)).any() else readings
    found = readings.point if readings is not None else plain
    assert found is not None
    if _are_codes(cells, found):
        return Column(as_text(cells).values, note="Kept as text, as codes with leading zeros or many digits")
    return readings or found


def _sample_has_numbers(cells: pa.Array) -> bool:
    sample = read_numbers(cells.take(np.linspace(0, len(cells) - 1, _PROBE).astype(int)))
    return bool(sample.is_number.any() or not sample.is_word.any())


def _mostly_numbers(cells: pa.Array, readings: Readings) -> bool:
    """Half of the cells are numbers, or most of the distinct ones. `1 low` and `2 high` are labels."""
    if not readings.is_number.any():
        return False
    if not readings.is_word.any() and readings.units.null_count == len(cells):
        return True
    numbers, words = (
        pc.count_distinct(cells.filter(which)).as_py() for which in (readings.is_number, readings.is_word)
    )
    count = readings.is_number.sum()
    if readings.units.null_count == len(cells) - count and len(_units(readings)) == numbers > 1 and count > 2:
        return False
    return bool(count >= readings.is_word.sum() or numbers > words)


def _are_codes(cells: pa.Array, values: np.ndarray) -> bool:
    if (values > np.floor(values)).any():
        return False
    if (values >= _EXACT).any() and not (values < 1e14).any() and matches(cells, "^[0-9]{16}").any():
        return True
    suspects = flags(pc.less(cells, "1")) & (pc.binary_length(cells).fill_null(0).to_numpy() > 1)
    return bool(suspects.any() and matches(cells.filter(suspects), "^'?0[0-9]+$").any())


def _units(readings: Readings) -> Counter[str]:
    """How many cells carry each unit, taking `floor` and `Floors` for one."""
    counts: Counter[str] = Counter()
    for found in pc.value_counts(readings.units.drop_null()).to_pylist():
        counts[_unit_key(found["values"])] += found["counts"]
    return counts


def _unit_key(unit: str) -> str:
    return unit.lower().removesuffix(".").removesuffix("s") if len(unit) > 3 else unit


def as_numbers(cells: pa.Array, readings: Readings, decimal: Decimal) -> Column:
    """The numbers of a column; or its text, with the first thing that is wrong."""

    def faulty(rows: np.ndarray, problem: str) -> Column:
        at = int(rows.argmax())
        return Column(as_text(cells).values, Fault(at, f"'{shortened(cells[at].as_py())}' {problem}"))

    if readings.is_word.any():
        return faulty(readings.is_word, "is not a number. Correct it, or empty the cell.")
    units = [unit for unit, _ in _units(readings).most_common()]
    if len(units) > 1:
        usual = [
            unit for unit in readings.units.drop_null().unique().to_pylist() if _unit_key(unit) == units[0]
        ]
        others = flags(readings.units.is_valid()) & ~among(readings.units, usual)
        return faulty(others, f"is not in the unit of the other rows, '{usual[0]}'. Convert it.")

    marks = readings.marks or decimal.seen or {decimal.usual}
    mark = decimal.stated or (next(iter(marks)) if len(marks) == 1 else None)
    if mark is None and readings.ambiguous.any():
        return faulty(readings.ambiguous, f"could hold a decimal mark or a thousands separator. {_UNDECIDED}")
    values = readings.values(mark or ".")
    if readings.marks == {".", ","} and matches(cells, "[.,][0-9]+[.,]").any() and not decimal.stated:
        return faulty(
            np.isnan(readings.point) & readings.is_number, f"is written unlike the other rows. {_UNDECIDED}"
        )
    bare = readings.is_number & flags(readings.units.is_null())
    if (
        units == ["%"]
        and bare.any()
        and 0 < np.abs(values[bare]).max() < 1 < np.abs(values[readings.is_number & ~bare]).min()
    ):
        return faulty(
            readings.is_number & ~bare, "is a percentage, and the other rows look like fractions. Convert it."
        )
    return Column(values, note=f"Read without the unit '{shortened(units[0])}'" if units else None)
