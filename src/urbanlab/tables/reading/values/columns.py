"""Whether a column holds numbers, codes or text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.text import among, blanked, bounds, characters, flags, matches, tidy_text
from urbanlab.tables.reading.values.dates import iso_dates
from urbanlab.tables.reading.values.numbers import Readings, plain_numbers, read_numbers
from urbanlab.tables.reading.values.signs import MISSING_AMONG_NUMBERS, MISSING_ANYWHERE, MISSING_SIGNS

_EXACT = 2**53
_PROBE = 1000
_TRUTH = "(?i)^(?:true|false)$"
_BOUND = "^[<>≤≥] ?[0-9.,]+$"
_WITH_ERROR = r"^-?[0-9][0-9.,]*%?\** ?(?:\([0-9.,]+%?\)$|±|\+/-)"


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


def as_text(cells: pa.Array) -> Column:
    """Text or codes. `NA` and `None` can be categories, so they stay."""
    cells = blanked(cells, among(cells, MISSING_ANYWHERE))
    if matches(cells.drop_null()[:_PROBE], _TRUTH).any() and _only_signs(
        cells, truth := matches(cells, _TRUTH)
    ):
        return Column(pc.ascii_title(blanked(cells, ~truth)))
    dates = iso_dates(cells)
    notes = ("Kept as typed, as the day or the month could come first",) if len(dates) > 1 else ()
    return Column(dates[0] if len(dates) == 1 else tidy_text(cells), notes=notes)


def first_look(cells: pa.Array, stated_mark: str | None) -> Column | np.ndarray | Readings:
    """Settle what can be settled without the other columns. Plain numbers come as an array."""
    values, readings = plain_numbers(cells), None
    if values is not None and np.isnan(values[0]) and np.isnan(values).all():
        values = None  # Arrow takes the name Nan for a missing number
    if values is None and len(cells) > _PROBE:
        probe = cells.take(np.linspace(0, len(cells) - 1, _PROBE).astype(int))
        sample = read_numbers(probe)
        if sample.is_word.any() and not sample.is_number.any() and not _have_errors(probe):
            return as_text(cells)
        if sample.is_number.any():
            bare = blanked(cells, among(cells, MISSING_AMONG_NUMBERS)) if sample.missing.any() else cells
            values = plain_numbers(bare, "," if sample.marks == {","} and stated_mark != "." else ".")
    if values is None:
        readings = read_numbers(cells)
        values = readings.point
        if not _mostly_numbers(cells, readings):
            return readings if _only_signs(cells) else as_text(cells)
    if _are_codes(cells, values):
        return Column(
            as_text(cells).values, notes=("Kept as text, as codes with leading zeros or many digits",)
        )
    return readings or values


def _only_signs(cells: pa.Array, besides: np.ndarray | bool = False) -> bool:
    return bool((besides | flags(cells.is_null()) | among(cells, MISSING_SIGNS)).all())


def _have_errors(cells: pa.Array) -> bool:
    """Estimates such as `5.1 (0.2)` cannot be read, but are no categories either."""
    return bool(2 * matches(cells, _WITH_ERROR).sum() > len(cells) - cells.null_count)


def _mostly_numbers(cells: pa.Array, readings: Readings) -> bool:
    """Half of the cells are numbers, or most of the distinct ones. `1 low` and `2 high` are labels."""
    count, bare = readings.is_number.sum(), readings.units.null_count
    words = cells.filter(readings.is_word)
    if count and bare == len(cells) and (not len(words) or matches(words, _BOUND).all()):
        return True
    numbers = pc.count_distinct(cells.filter(readings.is_number)).as_py()
    if bare == len(cells) - count and count > 2:
        units = pc.count_distinct(pc.utf8_rtrim(pc.utf8_lower(readings.units), "s.")).as_py()
        if units == numbers > 1 or units > 5:
            return False
    return bool(count and (count >= len(words) or numbers > len(words.unique()))) or _have_errors(cells)


def _are_codes(cells: pa.Array, values: np.ndarray) -> bool:
    if any((part > np.floor(part)).any() for part in (values[:50], values)):
        return False
    if (values >= _EXACT).any() and not (values < 1e14).any() and matches(cells, "^[0-9]{16}").any():
        return True
    ends = bounds(cells)
    lengths = np.diff(ends)
    if not (characters(cells)[ends[:-1][lengths > 1] - ends[0]] <= ord("0")).any():
        return False
    padded = matches(cells, "^'?0[0-9]+$").sum()
    # One 07 among counts of all sizes is a slip.
    return bool(padded) and (10 * padded >= len(cells) or len(np.unique(lengths[values >= 0])) <= 2)
