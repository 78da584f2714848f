"""Named columns of cells to numbers and text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.internals import create_dataframe_from_blocks

from urbanlab.tables.reading.grid import Cells, Columns
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import among, blanked
from urbanlab.tables.reading.values.amounts import Decimal, as_numbers
from urbanlab.tables.reading.values.columns import Column, as_typed_text, first_look, serial_dates
from urbanlab.tables.reading.values.numbers import Readings, read_numbers
from urbanlab.tables.reading.vocabulary import pattern

_TEXT = pd.StringDtype(na_value=np.nan)


@dataclass(frozen=True)
class Typed:
    columns: dict[str, Column]
    texts: dict[str, pa.Array]
    numbers: dict[str, np.ndarray]  # the rows of `block`
    block: np.ndarray

    def frame(self, rows: np.ndarray) -> pd.DataFrame:
        at = {name: position for position, name in enumerate(self.columns)}
        blocks = [(pd.array(text, _TEXT), np.array([at[name]])) for name, text in self.texts.items()]
        blocks += [(self.block, np.array([at[name] for name in self.numbers]))] * bool(self.numbers)
        return create_dataframe_from_blocks(blocks, pd.Index(rows), pd.Index(pd.array(list(at), _TEXT)))


def assemble(source: Columns, options: ReadOptions, as_typed: Callable[[str], bool]) -> Typed:
    """Type each column. Those that depend on the decimal mark wait until the others have shown it."""
    decimal = Decimal(options.decimal_mark, source.separator, frozenset(source.mark or ""))
    words, cells = list(map(str, options.missing or ())), dict(source.cells)
    for name, column in cells.items():
        if words and column.text is not None and not as_typed(name):
            cells[name] = replace(column, text=blanked(column.text, among(column.text, words)))
    # The first rows tell whether Arrow may take the point for granted, which is much the quickest.
    heads = [column.text[:50] for column in cells.values() if column.text and not column.categorical]
    if heads and not source.mark:
        seen = read_numbers(Cells(pa.concat_arrays(heads))).marks
        decimal = replace(decimal, seen=frozenset(seen & {"."})) if seen == {"."} else decimal
        point = "," not in seen and decimal.mark(set()) == "." and not decimal.is_assumed
    else:
        point = decimal.mark(set()) == "."
    is_date = pattern("date").fullmatch
    looked = {
        name: (is_date(name) and serial_dates(column))
        or (as_typed_text(column.shown) if as_typed(name) else first_look(column, point))
        for name, column in cells.items()
    }
    pending = [found for found in looked.values() if isinstance(found, Readings) and not found.is_word.any()]
    decimal = replace(decimal, seen=decimal.seen.union(*(found.marks for found in pending)))
    columns = {
        name: as_numbers(cells[name].shown, found, decimal) if isinstance(found, Readings) else found
        for name, found in looked.items()
    }
    texts = {name: column.text for name, column in columns.items() if column.text is not None}
    numeric = {name: column.numbers for name, column in columns.items() if name not in texts}
    table = pa.Table.from_arrays(list(numeric.values()), list(numeric))
    block = (
        table.to_tensor(True, row_major=False).to_numpy().T if numeric else np.empty((0, len(source.rows)))
    )
    numbers = dict(zip(numeric, block, strict=True))
    return Typed(columns, texts, numbers, block)
