"""A table from wherever the user has it: a file, or a DataFrame in a notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from urbanlab.tables.reading.table import ReadOptions, Table, read_table

TableSource: TypeAlias = str | Path | pd.DataFrame
READ_OPTIONS = tuple(field.name for field in fields(ReadOptions))


def open_table(source: TableSource, settings: Mapping[str, Any], text: Iterable[str] = ()) -> Table:
    """`settings` holds the options of `conf/shared/reading.yaml`, among others."""
    if isinstance(source, pd.DataFrame):
        return Table.of(source, text=text)
    return read_table(Path(str(source)), ReadOptions.of(settings), text)
