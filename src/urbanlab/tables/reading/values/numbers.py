"""Numbers as people type them: `1,234.5`, `1.234,5`, `12%`, `$3`, `(4)`, `12.13 m`, `１２`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.text import among, blanked, bounds, characters, flags, matches, trimmed
from urbanlab.tables.reading.values.dress import LETTERS_FIRST, undress
from urbanlab.tables.reading.values.signs import MISSING_AMONG_NUMBERS, MISSING_FORMS

_BARE = r"^-?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?$"
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
# The middle group of two digits is Indian: 12,34,567.
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*|(?:,[0-9]{3})*),[0-9]{3}"
_WITH_POINT = rf"^-?(?:(?:[0-9]+|{_GROUPED})(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}$"
_WITH_COMMA = rf"^-?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?|,[0-9]+){_EXPONENT}$"
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


@dataclass(frozen=True)
class Readings:
    """Each cell of a column read with a decimal point and with a decimal comma; NaN where it cannot be."""

    point: np.ndarray
    comma: np.ndarray
    units: pa.Array  # null for a bare number
    missing: np.ndarray
    multiplied: np.ndarray  # as in 3万 or 12k

    @property
    def is_number(self) -> np.ndarray:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def is_word(self) -> np.ndarray:
        return ~(self.is_number | self.missing)

    @property
    def ambiguous(self) -> np.ndarray:
        """The cells, such as `1,234`, whose value depends on the decimal mark."""
        return (self.point < self.comma) | (self.point > self.comma)

    @property
    def marks(self) -> set[str]:
        """The decimal marks without which some cell is not a number."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        return {
            mark for mark, only in ((".", no_comma & ~no_point), (",", no_point & ~no_comma)) if only.any()
        }

    def values(self, decimal: str) -> np.ndarray:
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def parse_numbers(texts: pd.Series) -> pd.Series:
    """The number in each text, whatever its unit, as float64; NaN where there is none."""
    readings = read_numbers(trimmed(pa.array(texts.astype("str"), from_pandas=True).cast(pa.string())))
    return pd.Series(readings.values("," if readings.marks == {","} else "."), texts.index, name=texts.name)


def plain_numbers(cells: pa.Array, mark: str = ".") -> np.ndarray | None:
    """The values of a column that holds nothing but numbers as a program writes them."""
    if mark == ",":
        *layout, data = cells.buffers()
        swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
        cells = pa.Array.from_buffers(cells.type, len(cells), [*layout, swapped], offset=cells.offset)
    try:
        # Arrow goes through the whole column before it gives up, so try a few cells first.
        if len(cells) > 5000:
            cells[:50].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def read_numbers(cells: pa.Array) -> Readings:
    """Read trimmed cells, keeping both readings until the whole file shows which is meant."""
    missing = flags(cells.is_null()) | among(cells, MISSING_AMONG_NUMBERS)
    words = flags(pc.utf8_is_alpha(pc.utf8_slice_codeunits(cells, 0, 1)))
    if words.any():
        words &= ~matches(cells, LETTERS_FIRST)
    rest = ~(missing | words)
    point, comma = np.full((2, len(cells)), np.nan)
    units, multiplied = pa.nulls(len(cells), pa.string()), np.zeros(len(cells), bool)
    if quick := _with_one_mark(cells.filter(rest)):
        point[rest], comma[rest] = quick
        return Readings(point, comma, units, missing, multiplied)
    if (dressed := rest & ~matches(cells, _BARE)).any():
        texts = cells.filter(dressed)
        missing[dressed] = matches(texts, MISSING_FORMS)
        digits, found, multiplied[dressed] = undress(texts)
        cells = pc.replace_with_mask(cells, pa.array(dressed), digits)
        units = pc.replace_with_mask(units, pa.array(dressed), found)
    point, comma = _read(cells, _WITH_POINT, ",", "."), _read(cells, _WITH_COMMA, ".", ",")
    return Readings(point, comma, units, missing, multiplied)


def _with_one_mark(cells: pa.Array) -> tuple[np.ndarray, np.ndarray] | None:
    """Both readings with no pattern matching, if every cell is like `-12,5` or `12`, or like `-12.5`."""
    signs = characters(cells).tobytes().translate(None, b"0123456789-")
    mark = "," if b"," in signs else "."
    values = None if signs.strip(mark.encode()) else plain_numbers(cells, mark)
    if values is None:
        return None
    at, length = pc.find_substring(cells, mark).to_numpy(), np.diff(bounds(cells))
    if ((at >= 0) & (at == length - 1)).any():
        return None
    # The mark may separate thousands if three digits follow it, and one to three with no leading 0 precede.
    leading = at - np.signbit(values)
    least = np.take((1, 1, 10, 100, np.nan), leading, mode="clip")
    grouped = (length - at == 4) & (np.abs(values) >= least)
    other = np.where(at < 0, values, np.where(grouped, np.rint(values.clip(-1e3, 1e3) * 1000), np.nan))
    return (values, other) if mark == "." else (other, values)


def _read(digits: pa.Array, form: str, thousands: str, decimal: str) -> np.ndarray:
    digits = pc.replace_substring(blanked(digits, ~matches(digits, form)), thousands, "")
    if decimal != ".":
        digits = pc.replace_substring(digits, decimal, ".")
    return digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
