"""A table from wherever the user has it: a file, or a DataFrame in a notebook."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.table import ReadOptions, Table, read_table

TableSource: TypeAlias = str | Path | pd.DataFrame


def open_table(source: TableSource, settings: Mapping[str, Any], text: Iterable[str] = ()) -> Table:
    """`settings` holds the options of `conf/shared/reading.yaml`, among others."""
    if isinstance(source, pd.DataFrame):
        return Table.of(source, text=text)
    if not isinstance(source, str | PathLike | int):
        raise UserError(
            f"A table is the path of one file or a pandas DataFrame, not a {type(source).__name__}."
        )
    return read_table(Path(str(source)), ReadOptions.of(settings), text)
