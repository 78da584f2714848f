"""A column of numbers as people type them: `1,234.5`, `1.234,5`, `12%`, `$3`, `(4)`, `12.13 m`, `１２`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.grid import Cells
from urbanlab.tables.reading.text import among, blanked, flags, matches, trimmed
from urbanlab.tables.reading.values.formatting import WITH_COMMA, WITH_POINT, split
from urbanlab.tables.reading.vocabulary import MISSING_AMONG_NUMBERS, says


@dataclass(frozen=True)
class Readings:
    """Each cell of a column read with a decimal point and with a decimal comma; NaN where it cannot be."""

    point: np.ndarray
    comma: np.ndarray
    units: np.ndarray  # "" for a bare number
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
        others = {".": self.comma, ",": self.point}
        return {mark for mark, other in others.items() if (np.isnan(other) & self.is_number).any()}

    def values(self, decimal: str) -> np.ndarray:
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def parse_numbers(texts: pd.Series) -> pd.Series:
    """The number in each text, whatever its unit, as float64; NaN where there is none."""
    readings = read_numbers(Cells(trimmed(pa.array(texts.astype("str"), from_pandas=True).cast(pa.string()))))
    return pd.Series(readings.values("," if readings.marks == {","} else "."), texts.index, name=texts.name)


def read_numbers(cells: Cells) -> Readings:
    """Keep both readings until the whole file shows which is meant."""
    text, stored = cells.shown if cells.text is None else cells.text, ~np.isnan(cells.stored)
    missing = (flags(text.is_null()) | among(text, MISSING_AMONG_NUMBERS)) & ~stored
    units, multiplied = np.full(len(text), "", object), np.zeros(len(text), bool)
    if (formatted := ~(missing | stored | matches(text, r"^-?[0-9.,]*[0-9]([eE][+-]?[0-9]+)?$"))).any():
        coded = text.filter(formatted).dictionary_encode()
        distinct, at = coded.dictionary.to_pylist(), coded.indices.to_numpy()
        digits, found, scaled = zip(*(split(cell) or (None, "", False) for cell in distinct), strict=True)
        missing[formatted] = np.array([says(cell, "missing_form") for cell in distinct])[at]
        units[formatted], multiplied[formatted] = np.array(found, object)[at], np.array(scaled)[at]
        text = pc.replace_with_mask(text, pa.array(formatted), pa.array(digits, pa.string()).take(at))
    point, comma = _read(text, WITH_POINT, ",", "."), _read(text, WITH_COMMA, ".", ",")
    point, comma = np.where(stored, cells.stored, [point, comma])
    return Readings(point, comma, units, missing, multiplied)


def _read(digits: pa.Array, form: str, thousands: str, decimal: str) -> np.ndarray:
    digits = pc.replace_substring(blanked(digits, ~matches(digits, form)), thousands, "")
    return pc.replace_substring(digits, decimal, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)
