"""Cells and names as text, without the padding that lays them out."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_PADDING = " \t\r\n\f\v\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_CJK = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_SPACED_OUT = f"^(?:{_CJK}[ \u3000]+)+{_CJK}$"
_WRAPPED = re.compile(f"(?<={_CJK}) (?={_CJK})(?<![가-힣] )")
_NO_TEXT = pa.scalar(None, pa.string())
# UTF-8 characters that start with these bytes are the same in every normal form: Latin, Chinese, Hangul.
_COMPOSED = bytes([*range(0xCC), *range(0xE4, 0xEE)])


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask for NumPy, with missing as false."""
    return (mask.fill_null(False) if mask.null_count else mask).to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(cells, pattern))


def among(cells: pa.Array, choices: pa.Array | list[str]) -> np.ndarray:
    return flags(pc.is_in(cells, pa.array(choices, pa.string())))


def blanked(cells: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, _NO_TEXT, cells) if where.any() else cells


def bounds(cells: pa.Array) -> np.ndarray:
    """Where each cell starts among Arrow's bytes, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def characters(cells: pa.Array) -> np.ndarray:
    """The bytes of all the cells, not copied. A look at them often saves a pass over the cells."""
    ends = bounds(cells)
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[ends[0] : ends[-1]]


def trimmed(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Cells without padding, and null where that leaves nothing."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    # As signed bytes, all that is not ASCII lies below the space too.
    if characters(cells).view(np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim(cells, _PADDING)
    ends = bounds(cells)
    return blanked(cells, ends[1:] == ends[:-1])


def numbers_as_text(values: np.ndarray) -> pa.Array:
    """The shortest text for each number, with whole numbers in full and no `.0`; null for NaN."""
    whole = (np.abs(values) < 1e18) & (values == np.floor(values))
    integers = pa.array(np.where(whole, values, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, integers, pa.array(values, mask=whole | np.isnan(values)).cast(pa.string()))


def tidy_text(cells: pa.Array) -> pa.Array:
    """One spelling for each text: `北  京` is `北京`, and `="007"` is `007`."""
    data = characters(cells).tobytes()
    if b"'" in data or b'"' in data:
        cells = pc.replace_substring_regex(cells, r"""^(?:="(\d+)"|'(\d+))$""", r"\1\2")
    if data.translate(None, _COMPOSED):
        cells = pc.utf8_normalize(cells, "NFC")
    if not data.isascii() and any(space.encode() in data for space in " \xa0\u3000"):
        cells = pc.replace_substring(cells, "\xa0", " ")
        closed_up = pc.replace_substring_regex(cells, "[ \u3000]", "")
        cells = pc.if_else(matches(cells, _SPACED_OUT), closed_up, cells)
    return cells


def tidy_names(names: list[str | None]) -> list[str]:
    """Column names on one line each."""
    cells = tidy_text(pa.array([" ".join((name or "").split()) for name in names], pa.string()))
    return [_WRAPPED.sub("", name) for name in cells.to_pylist()]


def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their case, padding and character width."""
    return "".join(unicodedata.normalize("NFKC", name).split()).casefold()
