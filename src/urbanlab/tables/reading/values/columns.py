"""Whether a column holds numbers, codes or text."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.grid import Cells
from urbanlab.tables.reading.text import among, blanked, flags, matches, tidy_text
from urbanlab.tables.reading.values.formatting import Kind, kind_of
from urbanlab.tables.reading.values.numbers import Readings, read_numbers
from urbanlab.tables.reading.vocabulary import MISSING_ANYWHERE, MISSING_SIGNS

MONTH = r"^(?:(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d)$"  # 2019.10, 11.2019
_WITH_ERROR = r"^-?[0-9][0-9.,]*%?\** ?(?:\([0-9.,]+%?\)$|±|\+/-)"
_DATE = re.compile(r"(?:\d{1,4}[-/.年 ]|[A-Za-z]{3,9} )\w{1,9}(?:[-/.月 ]|, )\d{1,4}日?")
_DATE_FORMATS = (
    *(form.replace(" ", mark) for mark in "-/." for form in ("%Y %m %d", "%d %m %Y", "%m %d %Y")),
    *("%Y年%m月%d日", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
)


@dataclass(frozen=True)
class Fault:
    """Why a column that is mostly numbers could not be read as numbers."""

    position: int
    problem: str


@dataclass(frozen=True)
class Column:
    numbers: Any = None
    text: pa.Array | None = None
    fault: Fault | None = None
    notes: tuple[str, ...] = ()  # each is said once, of all the columns that share it
    percent: bool = False


def as_text(text: pa.Array) -> Column:
    """Text or codes, with one spelling for dates and truth values. `NA` and `None` can be categories."""
    text = blanked(text, among(text, MISSING_ANYWHERE))
    first = [cell.lower() for cell in text[:999].drop_null()[:20].to_pylist()]
    if {"true", "false"}.intersection(first) and _only_signs(
        text, truth := matches(text, "(?i)^(true|false)$")
    ):
        return Column(text=pc.ascii_title(blanked(text, ~truth)))
    return as_typed_text(text)


def as_typed_text(text: pa.Array) -> Column:
    """Text in which only dates, guards and spacing are respelled."""
    dates, first = set(), text[:999].drop_null()
    if len(first) and _DATE.fullmatch(first[0].as_py()):
        coded = text.dictionary_encode()
        for form in _DATE_FORMATS:
            with suppress(ValueError):
                days = pd.to_datetime(coded.dictionary.to_pylist(), format=form)
                dates.add(tuple(days.strftime("%Y-%m-%d")))
    if len(dates) == 1:
        return Column(text=pa.array(dates.pop(), pa.string(), from_pandas=True).take(coded.indices))
    notes = ("Kept as typed, as the day or the month could come first",) * bool(dates)
    return Column(text=tidy_text(text), notes=notes)


def serial_dates(cells: Cells) -> Column | None:
    """Dates of 1970 to 2049 that a spreadsheet saved as its count of days."""
    days = read_numbers(cells)
    known = days.point[~days.missing]
    if not len(known) or not ((known >= 25569) & (known < 54789) & (known % 1 == 0)).all():
        return None
    dates = pa.array(days.point - 25569, from_pandas=True).cast(pa.int32()).cast(pa.date32())
    return Column(text=dates.cast(pa.string()), notes=("Read as dates, counted in days as Excel does",))


def first_look(cells: Cells, point: bool) -> Column | Readings:
    """Settle what can be settled without the other columns. `point` if that is surely the decimal mark."""
    text = cells.text
    if text is None or text.null_count == len(text):
        return Column(cells.stored if text else cells.numbers)
    probe = set(text.take(np.arange(0, len(text), len(text) // 40 + 1)).drop_null().to_pylist())
    distinct = probe if len(probe) > 9 else text.unique()[:99].drop_null().to_pylist()
    is_wordy = all(kind_of(cell) == Kind.WORD and not cell[0].isdigit() for cell in distinct)
    if cells.categorical or (is_wordy and np.isnan(cells.stored).all()):
        return as_text(text)
    found: Column | Readings | None = None
    if point and any(cell[-1].isdigit() for cell in probe):
        with suppress(pa.ArrowInvalid):
            found = Column(np.fmax(text.cast(pa.float64()).to_numpy(zero_copy_only=False), cells.stored))
    found = found or read_numbers(cells)
    if isinstance(found, Readings) and not _mostly_numbers(cells.shown, found):
        return found if _only_signs(cells.shown) else as_text(cells.shown)
    if _are_codes(cells, found.numbers if isinstance(found, Column) else found.point, probe):
        return Column(text=as_text(cells.shown).text, notes=("Kept as text, as codes or periods",))
    return found


def _only_signs(text: pa.Array, besides: np.ndarray | bool = False) -> bool:
    return bool((besides | flags(text.is_null()) | among(text, MISSING_SIGNS)).all())


def _mostly_numbers(text: pa.Array, readings: Readings) -> bool:
    """Half of the cells are numbers, or most of the distinct ones. `1 low` and `2 high` are labels."""
    count, words = readings.is_number.sum(), text.filter(readings.is_word)
    units = readings.units[readings.units != ""]
    if count and not len(units) and (not len(words) or matches(words, "^[<>≤≥] ?[0-9.,]+$").all()):
        return True
    numbers = len(text.filter(readings.is_number).unique())
    kinds = len({unit.lower().rstrip("s.") for unit in set(units)})
    if len(units) == count > 2 and (kinds == numbers > 1 or kinds > 5):
        return False
    # Estimates such as `5.1 (0.2)` cannot be read, but are no categories either.
    estimates = 2 * matches(words, _WITH_ERROR).sum() > len(text) - text.null_count
    return bool(estimates or (count and (count >= len(words) or numbers > len(words.unique()))))


def _are_codes(cells: Cells, values: np.ndarray, probe: set[str]) -> bool:
    """Whether a float would lose something: the zeros of `01001` or `2019.10`, or a 17th digit."""
    if (values > np.floor(values)).any():
        text = cells.shown.drop_null() if all(re.match(MONTH, cell) for cell in probe) else None
        return bool(text and matches(text, MONTH).all() and matches(text, r"0$|^0|\.0").any())
    if (values >= 2**53).any() and not (values < 1e14).any() and matches(cells.shown, "^[0-9]{16}").any():
        return True
    if not (padded := matches(cells.text, """^(='?"|')?0[0-9]+"?$""")).any():
        return False
    # Codes are padded to one width, or to a few. Beside a shorter number, as 0050 is beside 47, it is a slip.
    lengths = pc.utf8_length(pc.utf8_trim(cells.shown, "'=\"")).to_numpy(zero_copy_only=False)
    return not (lengths[values >= 0] < lengths[padded].min()).any()
