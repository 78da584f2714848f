"""Columns from any source to one DataFrame of numbers and text."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from urbanlab.core.wording import listing
from urbanlab.tables.reading.grid import shortened
from urbanlab.tables.reading.text import characters, name_key, numbers_as_text, tidy_text
from urbanlab.tables.reading.threads import map_columns
from urbanlab.tables.reading.values.amounts import Decimal, as_numbers
from urbanlab.tables.reading.values.columns import Column, Fault, first_look
from urbanlab.tables.reading.values.numbers import Readings, read_numbers

_EVIDENCE = 200


def assemble(
    names: list[str],
    sources: Iterable[pa.Array | Column],
    rows: np.ndarray,
    text: Collection[str],
    decimal: Decimal,
) -> tuple[pd.DataFrame, list[str], dict[str, Fault]]:
    """Type each column. A source is trimmed text cells, or a column whose type the file has stated."""
    keys = {name_key(str(name)) for name in text}
    block = np.empty((len(names), len(rows)))
    columns: dict[int, Column] = {}
    plain: dict[int, pa.Array] = {}
    pending: dict[int, tuple[pa.Array, Readings]] = {}

    def look(named: tuple[str, pa.Array | Column]) -> tuple[pa.Array, Column | np.ndarray | Readings]:
        name, source = named
        found = _as_typed(source) if name_key(name) in keys else source
        return source, found if isinstance(found, Column) else first_look(found, decimal.stated)

    for at, (source, found) in enumerate(map_columns(look, zip(names, sources, strict=True), len(rows))):
        if isinstance(found, Readings):
            pending[at] = source, found
        elif isinstance(found, np.ndarray):
            block[at], plain[at] = found, source
        elif isinstance(found.values, np.ndarray):
            block[at] = found.values
        else:
            columns[at] = found

    seen = {mark for _, readings in pending.values() if not readings.is_word.any() for mark in readings.marks}
    if (pending or decimal.is_assumed) and plain:
        seen |= read_numbers(pa.concat_arrays([cells[:_EVIDENCE] for cells in plain.values()])).marks
    decimal = replace(decimal, seen=frozenset(seen))
    if decimal.mark(set()) != "." or decimal.is_assumed:
        # Where the point may separate thousands, 1.234 is no longer a plain number.
        pending |= {
            at: (cells, read_numbers(cells)) for at, cells in plain.items() if ord(".") in characters(cells)
        }
    for at in sorted(pending):
        columns[at] = as_numbers(*pending.pop(at), decimal)

    for at, column in columns.items():
        if isinstance(column.values, np.ndarray):
            block[at] = column.values
    frame = pd.DataFrame(block.T, pd.Index(rows), pd.Index(names), copy=False)
    noted: dict[str, list[str]] = {}
    for at, column in sorted(columns.items()):
        if isinstance(column.values, pa.Array):
            frame.isetitem(at, pd.array(column.values, dtype="str"))
        for note in column.notes:
            noted.setdefault(note, []).append(shortened(names[at]))
    faults = {names[at]: column.fault for at, column in columns.items() if column.fault}
    return frame, [f"{note}: {listing(which)}." for note, which in noted.items()], faults


def _as_typed(source: pa.Array | Column) -> Column:
    if not isinstance(source, Column):
        return Column(tidy_text(source))
    return Column(numbers_as_text(source.values)) if isinstance(source.values, np.ndarray) else source
