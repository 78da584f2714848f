"""Numbers as people type them: `1,234.5`, `1.234,5`, `12%`, `$3`, `(4)`, `12.13 m`, `１２`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.text import among, blanked, characters, flags, matches, trimmed
from urbanlab.tables.reading.vocabulary import LABEL_SUFFIX, MISSING_AMONG_NUMBERS, MULTIPLIERS

_BARE = r"^-?[0-9][0-9.,]*(?:[eE][+-]?[0-9]+)?$"
_DRESSED = (
    r"^'?(?P<open>\()?(?P<sign>[+-])? ?"
    r"(?P<currency>(?:[A-Z]{0,2}[$€£¥₩₹₽]|USD |EUR |GBP |CNY |RMB |Rs\.? )?) ?"
    r"(?P<late_sign>[+-])?(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|[ '’][0-9]{3})*)"
    r"(?:[eE](?P<exponent>[+-]?[0-9]{1,3}))?(?P<minus>-)?(?P<gap> *)"
    r"(?P<unit>(?:[^ -#&-@\[-`{-~…→·]|/[^ -@])(?:[^ -$&-\-0-@\[-`{-~]| [^ -@]|\^?[23])*?)?"
    r"(?P<close>\))?(?: ?(?:[*†‡]+|\[\w\]|\(\w\)))?$"
)
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
# The middle group of two digits is Indian: 12,34,567.
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*|(?:,[0-9]{3})*),[0-9]{3}"
_WITH_POINT = rf"^-?(?:(?:[0-9]+|{_GROUPED})(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}$"
_WITH_COMMA = rf"^-?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?|,[0-9]+){_EXPONENT}$"
_INFINITY = r"(?i)^[+-]?(?:inf|infinity|∞)$"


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
    readings = read_numbers(trimmed(pa.array(texts.astype("str"), pa.string(), from_pandas=True)))
    return pd.Series(readings.values("," if readings.marks == {","} else "."), texts.index, name=texts.name)


def plain_numbers(cells: pa.Array) -> np.ndarray | None:
    """The values of a column that holds nothing but numbers as a program writes them."""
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
    cells, units = blanked(cells, missing), pa.nulls(len(cells), pa.string())
    multiplied = np.zeros(len(cells), bool)
    if quick := _with_one_mark(cells):
        return Readings(*quick, units, missing, multiplied)
    dressed = ~(missing | matches(cells, _BARE))
    if dressed.any():
        digits, found, multiplied[dressed] = _undress(cells.filter(dressed))
        cells = pc.replace_with_mask(cells, pa.array(dressed), digits)
        units = pc.replace_with_mask(units, pa.array(dressed), found)
    return Readings(
        _read(cells, _WITH_POINT, ",", "."), _read(cells, _WITH_COMMA, ".", ","), units, missing, multiplied
    )


def _with_one_mark(cells: pa.Array) -> tuple[np.ndarray, np.ndarray] | None:
    """Both readings with no pattern matching, if every cell is like `-12,5` or `12`, or like `-12.5`."""
    signs = characters(cells).tobytes().translate(None, b"0123456789-")
    mark = "," if b"," in signs else "."
    if signs.strip(mark.encode()):
        return None
    values = plain_numbers(pc.replace_substring(cells, ",", ".") if mark == "," else cells)
    if values is None:
        return None
    at, length = (
        found.fill_null(-1).to_numpy() for found in (pc.find_substring(cells, mark), pc.binary_length(cells))
    )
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


def _undress(cells: pa.Array) -> tuple[pa.Array, pa.Array, np.ndarray]:
    """Each cell's signed digits and unit, null if it is no number, and whether it had a multiplier."""
    coded = cells.dictionary_encode()
    texts = coded.dictionary
    if not flags(pc.string_is_ascii(texts)).all():
        # Normalising would turn the footnote mark of 12¹ or 12① into a digit.
        texts = pc.utf8_normalize(blanked(texts, matches(texts, "[0-9０-９] ?[¹²³⁰-⁹①-⑳¼-¾]")), "NFKC")
        texts = pc.replace_substring_regex(texts, "[−‐‑‒–—]", "-")
    texts = pc.if_else(matches(texts, _INFINITY), pc.replace_substring_regex(texts, "[^+-]+", "1e999"), texts)
    texts = pc.replace_substring_regex(texts, r"([0-9])\.($|[eE][+-]?[0-9])", r"\1\2")
    parts = pc.extract_regex(texts, _DRESSED)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    has = {name: flags(pc.not_equal(found, "")) for name, found in part.items()}

    signs = has["open"].astype(int) + has["sign"] + has["late_sign"] + has["minus"]
    negative = has["open"] | has["minus"] | among(part["sign"], "-") | among(part["late_sign"], "-")
    is_label = ~has["gap"] & ~has["currency"] & matches(part["unit"], LABEL_SUFFIX)
    wrong = (signs > 1) | (has["open"] != has["close"]) | is_label

    unit, power = _without_multiplier(part["unit"])
    multiplied = ((power > 0) & ~wrong)[coded.indices.to_numpy()]
    power += (
        pc.utf8_ltrim(blanked(part["exponent"], ~has["exponent"]), "+")
        .cast(pa.int64())
        .fill_null(0)
        .to_numpy()
    )
    digits = pc.binary_join_element_wise(
        pc.if_else(negative, "-", ""),
        pc.replace_substring_regex(part["digits"], "[ '’]", ""),
        "e",
        pa.array(power).cast(pa.string()),
        "",
    )
    unit = trimmed(pc.binary_join_element_wise(pc.utf8_rtrim(part["currency"], " "), unit, ""))
    return blanked(digits, wrong).take(coded.indices), blanked(unit, wrong).take(coded.indices), multiplied


def _without_multiplier(units: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """`万元` is the unit `元` and the fourth power of ten."""
    coded = units.fill_null("").dictionary_encode()
    split = [_split_multiplier(unit) for unit in coded.dictionary.to_pylist()]
    rests, powers = (
        pa.array([rest for rest, _ in split], pa.string()),
        np.array([power for _, power in split]),
    )
    return rests.take(coded.indices), powers[coded.indices.to_numpy()]


def _split_multiplier(unit: str) -> tuple[str, int]:
    for word, power in MULTIPLIERS.items():
        rest = unit[len(word) :]
        if unit.lower().startswith(word) and (not word.isascii() or rest[:1] in ("", " ")):
            return rest.strip(), power
    return unit, 0
