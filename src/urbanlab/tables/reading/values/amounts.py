"""The numbers of a column that was typed by hand or set for print, or what keeps it from being read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from urbanlab.core.wording import listing
from urbanlab.tables.reading.text import among, matches, shortened
from urbanlab.tables.reading.values.columns import Column, Fault, as_text
from urbanlab.tables.reading.values.numbers import Readings
from urbanlab.tables.reading.vocabulary import WITHHELD, says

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


def as_numbers(text: pa.Array, readings: Readings, decimal: Decimal) -> Column:
    """The numbers of a column; or its text, with the first thing that is wrong."""
    mark, with_unit = decimal.mark(readings.marks), readings.units != ""
    values, units = (
        readings.values(mark or "."),
        [u for u, _ in Counter(readings.units[with_unit]).most_common()],
    )
    flagged = bool(units) and all(says(unit, "flag") for unit in units)
    flagged &= len(units) > 1 or (readings.is_number & ~with_unit).any()
    for rows, problem in _doubts(text, readings, decimal, values, [] if flagged else units):
        if rows.any():
            at = int(rows.argmax())
            return Column(
                text=as_text(text).text, fault=Fault(at, f"'{shortened(text[at].as_py())}' {problem}")
            )
    percent = units == ["%"]
    unsigned = percent and _bare_to_signed(values, with_unit) > 10  # beside 5%, a bare 6 has lost its sign
    assumed = readings.ambiguous.any() and not (decimal.stated or readings.marks)
    withheld = listing(text.filter(readings.is_word).unique())
    notes = {
        f"Read without the unit '{shortened(units[0]) if units else ''}'": units and not (flagged or percent),
        "Read as fractions, so that 5% is 0.05": percent,
        "Read as percentages also where the sign is left off": unsigned,
        "Read without flags such as p for provisional": flagged,
        f"Read as withheld, so missing, where it says {withheld}": withheld,
        "Multiplied out, as 3万 is 30000 and 12k is 12000": readings.multiplied.any(),
        "Read so that △3 and ▲3 are -3": (values < 0).any() and matches(text, "^[△▲]").any(),
        "Read so that 1.234 is 1234 and 1,234 is 1.234 (see the option decimal)": assumed and mark == ",",
        "Read so that 1,234 is 1234 (see the option decimal)": (
            assumed and mark == "." and not decimal.seen and matches(text, ",").any()
        ),
    }
    values = np.where(with_unit, values, values / 100) if unsigned else values
    return Column(values, notes=tuple(note for note, holds in notes.items() if holds), percent=percent)


def _bare_to_signed(values: np.ndarray, signed: np.ndarray) -> float:
    bare, percentages = (np.abs(values[rows & (np.abs(values) > 0)]) for rows in (~signed, signed))
    return float(np.median(bare) / np.median(percentages)) if len(bare) and len(percentages) else 0


def _doubts(
    text: pa.Array, readings: Readings, decimal: Decimal, values: np.ndarray, units: list[str]
) -> Iterator[tuple[np.ndarray, str]]:
    """Each way in which numbers could be misread, with the cells that it would affect."""
    withheld = among(text, WITHHELD) & readings.is_number.any()
    yield readings.is_word & ~withheld, "is not a number. Correct it, or empty the cell."
    singular = [unit.lower().removesuffix(".").removesuffix("s") if len(unit) > 3 else unit for unit in units]
    if others := [unit for unit, key in zip(units, singular, strict=True) if key != singular[0]]:
        yield (
            np.isin(readings.units, others),
            f"is not in the unit of the other rows, '{units[0]}'. Convert it.",
        )
    # 987 beside 12.345 looks like a count.
    like_counts = decimal.is_assumed and not readings.marks and (readings.comma > readings.point).any()
    if decimal.mark(readings.marks) is None or (like_counts and (values[~readings.ambiguous] >= 10).any()):
        yield readings.ambiguous, f"could hold a decimal mark or a thousands separator. {_UNDECIDED}"
    if readings.marks == {".", ","} and not decimal.stated and matches(text, "[.,][0-9]+[.,]").any():
        yield np.isnan(readings.point) & readings.is_number, f"is written unlike the other rows. {_UNDECIDED}"

    def below(lower: np.ndarray, factor: int) -> bool:
        """Whether these cells are all smaller than the others, by the factor."""
        low, high = np.abs(values[lower & readings.is_number]), np.abs(values[~lower & readings.is_number])
        return bool(low.any() and len(high) and factor * low.max() <= high.min())

    with_unit = readings.units != ""
    if units == ["%"] and 4 < _bare_to_signed(values, with_unit) < 25:
        yield ~with_unit & readings.is_number, f"could be a fraction or a percentage. {_UNCLEAR}"
    if units != ["%"] and below(with_unit, 100):
        yield with_unit, "is far below the other rows, which lack its unit. Convert it."
    if below(~readings.multiplied, 100):
        yield readings.multiplied, "is far above the other rows, which may share its unit. Convert it."
    if below(values < 0, 1):
        yield matches(text, "^[0-9,]+00-$"), f"could be a negative number or an upper bound. {_UNCLEAR}"
    if (values < 0).any() and matches(text, "^[-−][0-9]").any():
        yield matches(text, "^[△▲]"), f"could be a rise or a negative number. {_UNCLEAR}"
