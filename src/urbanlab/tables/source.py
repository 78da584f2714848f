"""A table from wherever the user has it: a file, or a DataFrame in a notebook."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.tables.location.maps import is_map, read_map
from urbanlab.tables.reading.formats.files import sheet_names
from urbanlab.tables.reading.table import ReadOptions, Table, read_table

__all__ = ["ReadOptions", "TableSource", "losses", "open_table", "sheet_names"]

log = logging.getLogger(__name__)

_LOSS = re.compile("Left out|Kept, though|Decoded as|Fewer fields|withheld")

TableSource: TypeAlias = str | Path | pd.DataFrame


def open_table(source: TableSource, options: ReadOptions, text: Iterable[str] = ()) -> Table:
    """Read a user's table, and warn of what was left out. The columns named in `text` stay as typed."""
    if is_map(source):
        attributes, shapes = read_map(source)
        name = "the table" if isinstance(source, pd.DataFrame) else Path(source).name
        table = replace(Table.of(attributes, name, text, options), shapes=shapes)
    elif isinstance(source, pd.DataFrame):
        table = Table.of(source, text=text, options=options)
    elif isinstance(source, str | PathLike | int):
        table = read_table(Path(str(source)), options, text)
    else:
        raise UserError(
            f"A table is the path of one file or a pandas DataFrame, not a {type(source).__name__}."
        )
    for note in losses(table):
        log.warning(note)
    return table


def losses(table: Table) -> list[str]:
    """The notes on what was left out, or may have been misread."""
    return list(filter(_LOSS.search, table.notes))
