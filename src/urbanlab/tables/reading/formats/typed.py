"""Parquet files and DataFrames, whose columns come with their types."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.layout.tidy import Cells, distinct_names, is_unnamed
from urbanlab.tables.reading.text import tidy_names, trimmed
from urbanlab.tables.reading.values.columns import Column, as_text

_BATCH_CELLS = 2_000_000


def from_parquet(path: Path, name: str) -> Cells:
    from pyarrow import parquet

    limits.check_bytes(name, path.stat().st_size, limits.PARQUET_BYTES)
    file = parquet.ParquetFile(path)
    rows, schema = file.metadata.num_rows, file.schema_arrow
    limits.check_shape(name, rows, len(schema), limits.PARQUET_CELLS)
    unpacked = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    limits.check_bytes(name, unpacked, limits.PARQUET_BYTES, "unpacks to")
    if len(set(schema.names)) < len(schema):
        raise UserError(f"{name} has two columns with the same name.")
    usable = [field.name for field in schema if _is_usable(field.name, field.type)]
    # A few columns at a time, so that a large table is not held twice.
    step = max(1, _BATCH_CELLS // max(rows, 1))
    batches = (file.read(usable[start : start + step]) for start in range(0, len(usable), step))
    sources = (_source(column) for batch in batches for column in batch.columns)
    return _typed(name, usable, sources, rows, sorted(set(schema.names) - set(usable)))


def from_frame(frame: pd.DataFrame, name: str) -> Cells:
    """An index that has a name or holds text becomes a column."""
    if not isinstance(frame, pd.DataFrame):
        raise UserError(f"{name} must be a pandas DataFrame, not {type(frame).__name__}.")
    index = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns = [
        (level.name, level) for level in index if level.name is None or level.name not in frame.columns
    ]
    usable, arrays, left_out = [], [], []
    for at, (label, column) in enumerate([*columns, *frame.items()]):
        label = " ".join(map(str, label)) if isinstance(label, tuple) else "" if label is None else str(label)
        array = _arrow(column)
        if _is_usable(label, array.type):
            usable.append(label)
            arrays.append(array)
        elif at >= len(columns):
            left_out.append(label)
    return _typed(name, usable, map(_source, arrays), len(frame), left_out)


def _typed(
    name: str, given: list[str], sources: Iterator[pa.Array | Column], rows: int, left_out: list[str]
) -> Cells:
    if not rows or not given:
        raise UserError(f"{name} has no {'columns of numbers or text' if rows else 'rows'}.")
    names, notes = distinct_names(tidy_names([label.strip() for label in given]))
    if left_out:
        notes.append(f"Left out as row numbers, or as neither numbers nor text: {listing(left_out)}.")
    return Cells(names, sources, np.arange(rows) + 1, tuple(notes))


def _arrow(column: pd.Series | pd.Index) -> pa.Array | pa.ChunkedArray:
    if column.dtype.name == "geometry":
        return pa.nulls(len(column), pa.binary())
    try:
        array = pa.array(column, from_pandas=True)
        # Periods and intervals, alone or as categories, have no text form in Arrow.
        is_plain = not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType)
    except (pa.ArrowException, OverflowError):
        is_plain = False
    if not is_plain:
        array = pa.array(column.astype(object).astype("str"), from_pandas=True)
    return array


def _is_usable(name: str, kind: pa.DataType) -> bool:
    opaque = types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
    return not (opaque or (is_unnamed(name) and types.is_integer(kind)))


def _source(array: pa.Array | pa.ChunkedArray) -> pa.Array | Column:
    kind = array.type
    if types.is_integer(kind) and max(abs(end or 0) for end in pc.min_max(array).as_py().values()) >= 2**53:
        return trimmed(array.cast(pa.string()))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_null(kind):
        return Column(np.asarray(array.cast(pa.float64()).to_numpy(zero_copy_only=False)))
    cells = trimmed(array.cast(pa.string()))
    if types.is_timestamp(kind):
        return as_text(pc.replace_substring_regex(cells, r"(?: 00:00:00(?:\.0+)?|\.0+)$", ""))
    return cells
