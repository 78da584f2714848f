"""Cells and names as text, without the padding that lays them out."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_PADDING = " \t\r\n\f\v\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_CJK = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_SPACED_OUT = f"^(?:{_CJK}[ \u3000]+)+{_CJK}$"
NO_TEXT = pa.scalar(None, pa.string())


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask for NumPy, with missing as false."""
    return (mask.fill_null(False) if mask.null_count else mask).to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(cells, pattern))


def among(cells: pa.Array, choices: Collection[str]) -> np.ndarray:
    return flags(pc.is_in(cells, pa.array(list(choices), pa.string())))


def blanked(cells: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, NO_TEXT, cells) if where.any() else cells


def characters(cells: pa.Array) -> np.ndarray:
    """The bytes of all the cells, one after another and not copied."""
    cells = cells.cast(pa.string())
    _, offsets, data = cells.buffers()
    if not len(cells) or data is None:
        return np.zeros(0, np.uint8)
    start, end = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    return np.frombuffer(data, np.uint8)[start:end]


def trimmed(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Cells without padding, and null where that leaves nothing."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    # As signed bytes, all that is not ASCII lies below the space too.
    if characters(cells).view(np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim(cells, _PADDING)
    return blanked(cells, pc.binary_length(cells).to_numpy(zero_copy_only=False) == 0)


def numbers_as_text(values: np.ndarray) -> pa.Array:
    """The shortest text for each number, with whole numbers in full and no `.0`; null for NaN."""
    whole = (np.abs(values) < 1e18) & (values == np.floor(values))
    integers = pa.array(np.where(whole, values, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, integers, pa.array(values, mask=whole | np.isnan(values)).cast(pa.string()))


def tidy_text(cells: pa.Array) -> pa.Array:
    """One spelling for each text: `北  京` is `北京`, and `="007"` is `007`."""
    cells = pc.replace_substring_regex(cells, r"""^(?:="(\d+)"|'(\d+))$""", r"\1\2")
    if flags(pc.invert(pc.string_is_ascii(cells))).any():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFC"), "\xa0", " ")
        cells = pc.if_else(
            matches(cells, _SPACED_OUT), pc.replace_substring_regex(cells, "[ \u3000]", ""), cells
        )
    return cells


def tidy_names(names: list[str | None]) -> list[str]:
    """Column names on one line each."""
    cells = pc.replace_substring_regex(pa.array(names, pa.string()), "[\\s\xa0\u3000]+", " ")
    return [
        re.sub(f"(?<={_CJK}) (?={_CJK})(?<![가-힣] )", "", name or "")
        for name in tidy_text(cells).to_pylist()
    ]


def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their case, padding and character width."""
    return "".join(unicodedata.normalize("NFKC", name).split()).casefold()
