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

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic

# A spreadsheet runs a cell that starts with one of these signs, unless it is a plain number.
_FORMULA = r"'*[=+\-@\t\r]"
_NUMBER = r"[+\-]\d+(?:\.\d+)?"
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """UTF-8, marked for Excel unless it is all ASCII. Text that would run as a formula gets an apostrophe."""
    names = _for_csv(frame.columns.to_series().astype(str))
    columns = [_for_csv(column) for _, column in frame.items()]
    texts = [column for column in columns if not is_numeric_dtype(column)]
    options = pyarrow.csv.WriteOptions(quoting_style=_quoting(texts), quoting_header=_quoting([names]))
    with atomic(path) as partial, partial.open("wb") as file:
        if not all(text.dropna().str.isascii().all() for text in (names, *texts)):
            file.write(BOM_UTF8)
        pyarrow.csv.write_csv(pyarrow.table(columns, names=list(names)), file, options)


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
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        if size >= 1000:
            return f"{value:,.0f}"
        return f"{value:.2g}" if 0 < size < 0.001 else f"{value:.3f}"
    return str(value)


def each_cell(column: pd.Series, form: Callable[[Any], str], gap: str = "") -> list[str]:
    """`form` of each value, or `gap` where there is none. It is called once for equal values."""
    if column.dtype == object:  # 1, 1.0 and True would count as one value
        return [gap if missing else form(cell) for cell, missing in zip(column, column.isna(), strict=True)]
    codes, values = pd.factorize(column.array)
    return np.array([*map(form, values.tolist()), gap], dtype=object)[codes].tolist()


def _quoting(texts: list[pd.Series]) -> str:
    """Arrow quotes all text or none."""
    return "needed" if any(text.str.contains('[,"\r\n]').any() for text in texts) else "none"


def _for_csv(column: pd.Series) -> pd.Series:
    if is_bool_dtype(column):
        return column.map({True: "true", False: "false"}).astype(str)
    if is_numeric_dtype(column):
        # Arrow would write 12345678901.0 with an exponent.
        whole = (
            column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53) | column.isna()).all()
        )
        return column.astype("Int64") if whole else column
    text = column.astype(str)
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)


def _unguarded(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        return column
    return column.mask(column.str.match("'" + _FORMULA), column.str[1:])
