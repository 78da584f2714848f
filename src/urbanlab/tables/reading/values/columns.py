"""Whether a column holds numbers or text, and what keeps it from being numbers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.grid import shortened
from urbanlab.tables.reading.text import among, blanked, flags, matches, tidy_text
from urbanlab.tables.reading.values.dates import iso_dates
from urbanlab.tables.reading.values.numbers import Readings, plain_numbers, read_numbers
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
    notes: tuple[str, ...] = ()  # each is said once, of all the columns that share it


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
    notes = ("Kept as typed, as the day or the month could come first",) if len(dates) > 1 else ()
    return Column(dates[0] if len(dates) == 1 else tidy_text(cells), notes=notes)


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
        return Column(
            as_text(cells).values, notes=("Kept as text, as codes with leading zeros or many digits",)
        )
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
    lengths = pc.binary_length(cells).fill_null(0).to_numpy()
    suspects = flags(pc.less(cells, "1")) & (lengths > 1)
    padded = matches(cells.filter(suspects), "^'?0[0-9]+$").sum() if suspects.any() else 0
    # One 07 among counts of all sizes is a slip.
    return bool(padded) and (10 * padded >= len(cells) or len(np.unique(lengths[values >= 0])) <= 2)


def _units(readings: Readings) -> Counter[str]:
    """How many cells carry each unit, taking `floor` and `Floors` for one."""
    counts: Counter[str] = Counter()
    for found in pc.value_counts(readings.units.drop_null()).to_pylist():
        counts[_unit_key(found["values"])] += found["counts"]
    return counts


def _unit_key(unit: str) -> str:
    return unit.lower().removesuffix(".").removesuffix("s") if len(unit) > 3 else unit


def _sizes(values: np.ndarray, marked: np.ndarray) -> tuple[float, float]:
    """The smallest size among the marked values, and the largest among the others."""
    if not marked.any():
        return 0, 0
    sizes = np.abs(np.nan_to_num(values))
    return float(sizes[marked].min()), float(sizes[~marked].max(initial=0))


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

    marks = list(readings.marks or decimal.seen or decimal.usual or "")
    mark = decimal.stated or (marks[0] if len(marks) == 1 else None)
    if mark is None and readings.ambiguous.any():
        return faulty(readings.ambiguous, f"could hold a decimal mark or a thousands separator. {_UNDECIDED}")
    values = readings.values(mark or ".")
    if readings.marks == {".", ","} and matches(cells, "[.,][0-9]+[.,]").any() and not decimal.stated:
        return faulty(
            np.isnan(readings.point) & readings.is_number, f"is written unlike the other rows. {_UNDECIDED}"
        )
    percent = flags(readings.units.is_valid()) & (units == ["%"])
    least, others = _sizes(values, percent)
    if 0 < others < 1 < least:
        return faulty(percent, "is a percentage, and the other rows look like fractions. Convert it.")
    least, others = _sizes(values, readings.multiplied)
    if 0 < 100 * others < least:
        return faulty(
            readings.multiplied, "is far above the other rows, which may share its unit. Convert it."
        )
    notes = [f"Read without the unit '{shortened(unit)}'" for unit in units]
    notes += ["Multiplied out, as 3万 is 30000 and 12k is 12000"] * bool(readings.multiplied.any())
    if (
        readings.ambiguous.any()
        and not (decimal.stated or readings.marks)
        and (mark == "," or not decimal.seen)
    ):
        example = "1.234 is 1234 and 1,234 is 1.234" if mark == "," else "1,234 is 1234"
        notes += [f"Read so that {example} (see the option decimal)"] * (
            mark == "," or bool(matches(cells, ",").any())
        )
    return Column(values, notes=tuple(notes))
