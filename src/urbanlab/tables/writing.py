"""Tables as CSV, in which users' text stays text, and cells as text for reading."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from pyarrow import compute

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic

# A spreadsheet runs a cell that starts with one of these signs, unless it is a plain number.
_FORMULA = r"'*[=+\-@\t\r]"
_NUMBER = r"[+\-]\d+(?:\.\d+)?"
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """UTF-8, marked for Excel unless it is all ASCII. Text that would run as a formula gets an apostrophe."""
    names = _guarded(pyarrow.array(list(map(str, frame.columns)), pyarrow.string()))
    columns = [_for_csv(column) for _, column in frame.items()]
    texts = [column for column in columns if column.type == pyarrow.string()]
    options = pyarrow.csv.WriteOptions(quoting_style=_quoting(texts), quoting_header=_quoting([names]))
    with atomic(path) as partial, partial.open("wb") as file:
        if any(_any(compute.invert(compute.string_is_ascii(text))) for text in (names, *texts)):
            file.write(BOM_UTF8)
        pyarrow.csv.write_csv(pyarrow.table(columns, names=names.to_pylist()), file, options)


def read_csv(path: Path, text: Collection[str] = ("id", "target", "prediction")) -> pd.DataFrame:
    """Read back what `write_csv` wrote. The columns in `text` stay text."""
    try:
        frame = pd.read_csv(path, dtype=dict.fromkeys(text, "str"), keep_default_na=False, na_values=[""])
    except (OSError, ValueError) as error:
        raise UserError(f"{path}: cannot be read ({error}).") from error
    frame.columns = _unguarded(frame.columns.to_series()).tolist()
    return frame.apply(_unguarded) if len(frame) else frame


def printable(text: str) -> str:
    """The text with a space for each control character that XML or LaTeX would refuse."""
    return _CONTROLS.sub(" ", text)


def cell_text(value: object) -> str:
    """A value as a reader wants it: no NaN, and no more digits than mean something."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, (float, np.floating)):
        size = abs(float(value))
        if size >= 1000:
            return f"{value:,.0f}"
        return f"{value:.2g}" if 0 < size < 0.001 else f"{value:.3f}"
    return str(value)


def each_cell(column: pd.Series, form: Callable[[Any], str], gap: str = "") -> list[str]:
    """`form` of each value, or `gap` where there is none. It is called once for equal values."""
    if column.dtype == object:  # 1, 1.0 and True would count as one value
        return [gap if missing else form(cell) for cell, missing in zip(column, column.isna(), strict=True)]
    codes, values = pd.factorize(column)
    return np.array([*map(form, values.tolist()), gap], dtype=object)[codes].tolist()


def _quoting(texts: list[pyarrow.Array]) -> str:
    """Arrow quotes all text or none."""
    return (
        "needed" if any(_any(compute.match_substring_regex(text, '[,"\r\n]')) for text in texts) else "none"
    )


def _for_csv(column: pd.Series) -> pyarrow.Array:
    if is_bool_dtype(column):
        return pyarrow.array(column.array).cast(pyarrow.string())
    if not is_numeric_dtype(column):
        return _guarded(pyarrow.array(column.astype(str).array).cast(pyarrow.string()))
    numbers = pyarrow.array(column.array, from_pandas=True)
    if column.dtype.kind != "f":
        return numbers
    # Arrow would write 12345678901.0 with an exponent.
    known = numbers.drop_null().to_numpy()
    whole = (np.abs(known) < 2.0**53).all() and (known == known.round()).all()
    return numbers.cast(pyarrow.int64(), safe=False) if whole else numbers


def _guarded(text: pyarrow.Array) -> pyarrow.Array:
    if not _any(runs := compute.match_substring_regex(text, f"^{_FORMULA}")):
        return text
    runs = compute.and_not(runs, compute.match_substring_regex(text, f"^{_NUMBER}$"))
    return compute.if_else(runs, compute.binary_join_element_wise("'", text, ""), text)


def _any(truths: pyarrow.Array) -> bool:
    return bool(compute.any(truths).as_py())


def _unguarded(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        return column
    return column.mask(column.str.match("'" + _FORMULA), column.str[1:])
