"""DataFrames, and Parquet, Stata, SPSS and SAS files: their columns come with names and types."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Columns
from urbanlab.tables.reading.layout.names import labelled
from urbanlab.tables.reading.text import tidy_name, trimmed
from urbanlab.tables.reading.vocabulary import says

SIGNATURES = {  # how a file starts, by the function of pyreadstat that reads it
    "read_dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "read_sav": rb"\$FL[23]",
    "read_sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "read_xport": rb"HEADER RECORD\*{7}LIB",
}


def from_parquet(file: pa.NativeFile, name: str) -> Columns:
    from pyarrow import parquet

    opened = parquet.ParquetFile(file)
    size = sum(opened.metadata.row_group(group).total_byte_size for group in range(opened.num_row_groups))
    limits.check(name, "typed", opened.metadata.num_rows, len(opened.schema_arrow), size)
    table = opened.read()
    return _columns(name, list(zip(table.column_names, table.columns, strict=True)), len(table))


def from_statistics(file: pa.NativeFile, reader: str, path: Path, encoding: str | None) -> Columns:
    """A column whose values all have labels becomes those labels. SAS keeps them in a catalogue beside it."""
    import pyreadstat

    try:
        frame, meta = getattr(pyreadstat, reader)(io.BytesIO(file.read()), encoding=encoding)
        catalogue = path.with_suffix(".sas7bcat")
        sets = (pyreadstat.read_sas7bcat(catalogue, encoding)[1] if catalogue.exists() else meta).value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise UserError(f"{path.name} cannot be read: {error}. An old file may need encoding=.") from None
    for column, title in meta.variable_to_label.items():
        if (labels := sets.get(title)) and frame[column].dropna().isin(list(labels)).all():
            frame[column] = frame[column].map(labels).astype("category")
    descriptions = {column: label for column, label in meta.column_names_to_labels.items() if label}
    return replace(from_frame(frame, path.name), descriptions=descriptions)


def from_frame(frame: pd.DataFrame, name: str) -> Columns:
    """An index that has a name or holds text becomes a column."""
    levels, arrays = map(frame.index.get_level_values, range(frame.index.nlevels)), []
    index = [(i.name, i) for i in levels if i.name not in frame and (i.name or i.dtype.kind not in "iu")]
    for label, column in (*index, *frame.items()):
        parts = label if isinstance(label, tuple) else ["" if label is None else label]
        arrays.append((" ".join(map(str, parts)), _arrow(column)))
    return _columns(name, arrays, len(frame))


def _arrow(column: pd.Series | pd.Index) -> pa.Array | pa.ChunkedArray:
    if column.dtype.name == "geometry":
        return pa.nulls(len(column), pa.binary())
    try:
        array = pa.array(column, from_pandas=True)
        # Periods and intervals, alone or as categories, have no text form in Arrow.
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array(column.astype(object).astype("str"), from_pandas=True)


def _columns(name: str, arrays: list[tuple[str, pa.Array]], rows: int) -> Columns:
    usable, left_out = [], []
    for label, array in arrays:
        kind = array.type
        opaque = types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
        if opaque or (says(label, "no_name") and types.is_integer(kind)):
            left_out.append(label)
        else:
            usable.append((tidy_name(label), _cells(array)))
    if not rows or not usable:
        raise UserError(f"{name} has no {'columns of numbers or text' if rows else 'rows'}.")
    note = f"Left out as row numbers, or as neither numbers nor text: {listing(left_out)}."
    return labelled(usable, np.arange(rows) + 1, [note] * bool(left_out), positions={})


def _cells(array: pa.Array | pa.ChunkedArray) -> Cells:
    categorical = types.is_dictionary(array.type)
    kind = array.type.value_type if categorical else array.type
    array = array.cast(kind)
    if types.is_integer(kind) and max(abs(end or 0) for end in pc.min_max(array).as_py().values()) >= 2**53:
        return Cells(trimmed(array.cast(pa.string())))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_null(kind):
        return Cells(numbers=array.cast(pa.float64()))
    text = trimmed(array.cast(pa.string()))
    if types.is_timestamp(kind):
        text = pc.replace_substring_regex(text, r"(?: 00:00:00(?:\.0+)?|\.0+)$", "")
    return Cells(text, categorical=categorical)
