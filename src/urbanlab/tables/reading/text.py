"""Cells and names as text, without the padding that lays them out."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.core.wording import listing

PADDING = " \t\r\n\f\v\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_CJK = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_SPACED_OUT = f"^((?:{_CJK}[ \u3000]+)+{_CJK})([ \u3000]+[A-Z][ -~]+)?$"  # perhaps with its English
_LAYOUT_SPACE = re.compile(f"(?<={_CJK}) (?={_CJK})(?<![가-힣] )|(?<=^[가-힣]) (?=[가-힣]$)")
# UTF-8 characters that start with these bytes are the same in every normal form: Latin, Chinese, Hangul.
_COMPOSED = bytes([*range(0xCC), *range(0xE4, 0xEE)])


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask for NumPy, with missing as false."""
    return (mask.fill_null(False) if mask.null_count else mask).to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(cells, pattern))


def among(cells: pa.Array, choices: Iterable[str]) -> np.ndarray:
    return flags(pc.is_in(cells, pa.array(choices, pa.string())))


def blanked(cells: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, pa.string()), cells) if where.any() else cells


def trimmed(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Cells without padding, and null where that leaves nothing."""
    cells = pc.utf8_trim(cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells, PADDING)
    return blanked(cells, flags(pc.equal(cells, "")))


def numbers_as_text(values: np.ndarray) -> pa.Array:
    """The shortest text for each number, with whole numbers in full and no `.0`; null for NaN."""
    whole = (np.abs(values) < 1e18) & (values == np.floor(values))
    integers = pa.array(np.where(whole, values, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, integers, pa.array(values, mask=whole | np.isnan(values)).cast(pa.string()))


def tidy_text(cells: pa.Array) -> pa.Array:
    """One spelling for each text: `北  京` is `北京`, and `="007"` and `'0A` lose their guards."""
    data = bytes(cells.buffers()[2] or b"")  # a look at the bytes saves most passes over the cells
    if b"'" in data or b'"' in data:
        guarded = r"""^(?:="(\w+)"|'([A-Z]*\d[^']*))$"""
        cells = pc.replace_substring_regex(cells, guarded, r"\1\2")
    if data.translate(None, _COMPOSED):
        cells = pc.utf8_normalize(cells, "NFC")
    if not data.isascii() and any(space.encode() in data for space in " \xa0\u3000"):
        cells = pc.replace_substring(cells, "\xa0", " ")
        if (spaced := matches(cells, _SPACED_OUT)).any():
            name, english = (pc.replace_substring_regex(cells, _SPACED_OUT, part) for part in (r"\1", r"\2"))
            name = pc.replace_substring_regex(name, "[ \u3000]", "")
            cells = pc.if_else(spaced, pc.binary_join_element_wise(name, english, ""), cells)
    return cells


def tidy_name(name: str) -> str:
    """A column's name, or a row's, on one line."""
    name = " ".join(name.split())
    return name if name.isascii() else _LAYOUT_SPACE.sub("", unicodedata.normalize("NFC", name))


def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their case, padding and character width."""
    return "".join(unicodedata.normalize("NFKC", name).split()).casefold()


def shortened(text: str, length: int = 40) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"


def list_rows(rows: Iterable[tuple[object, str]], most: int = 40) -> str:
    """`rows 3 (East), 9 (West)`, from their numbers and names."""
    found = list(dict.fromkeys(rows))
    shown = listing((f"{number} ({shortened(name)})" for number, name in found), most)
    return f"{'row' if len(found) == 1 else 'rows'} {shown}"
