"""CSV, TSV and other delimited text."""

from collections import deque
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats.dialect import Dialect, find_dialect, strict_rows
from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.text import flags

_NEITHER_QUOTE_NOR_LINE_END = bytes(set(range(256)) - set(b'"\r\n'))
_LONGEST_ROW = 1 << 25


def read_delimited(data: bytes, name: str) -> Grid:
    """The cells of UTF-8 text. Rows are numbered as a spreadsheet would number them."""
    data, dialect = find_dialect(data, name)
    marks = data.translate(None, _NEITHER_QUOTE_NOR_LINE_END)
    lines = max(marks.count(b"\n"), marks.count(b"\r")) + (not data.endswith((b"\n", b"\r")))
    # Arrow is a third faster if told that no quote stays open at the end of a line.
    multiline = b'"' in marks.replace(b'""', b"")
    try:
        columns = _parse(data, name, dialect, lines, multiline)
    except pa.ArrowInvalid:
        raise UserError(f"{name} has a row of over {_LONGEST_ROW >> 20} MB. Is a quote left open?") from None
    if len(columns[0]) < lines:
        # Arrow lets an unclosed quote swallow the rows that follow it.
        deque(strict_rows(data, name, dialect.separator), maxlen=0)

    fields = np.full(len(columns[0]), len(columns))
    for at in reversed(range(len(columns))):
        if not columns[at].null_count:
            break
        fields -= flags(columns[at].is_null().combine_chunks()) & (fields == at + 1)
    if dialect.quotes_text:
        fields = np.maximum(fields, fields[0])  # a last NA is no short row
    # Each column is let go as soon as the grid has its trimmed copy.
    handed_over = (columns.pop(0) for _ in range(len(columns)))
    grid = Grid.of(name, map(_unguarded, handed_over) if b"'" in data else handed_over, len(fields))
    return replace(grid, fields=fields[grid.rows - 1], separator=dialect.separator)


def _unguarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^'('*[=+\-@\t\r])", r"\1")


def _parse(data: bytes, name: str, dialect: Dialect, lines: int, multiline: bool) -> list[pa.ChunkedArray]:
    """A row past the sample may have more fields, or more bytes, than the quick first try allows for."""
    widths = {dialect.width}
    converting = arrow_csv.ConvertOptions(
        default_column_type=pa.string(),
        check_utf8=False,
        null_values=["NA"],
        strings_can_be_null=dialect.quotes_text,
        quoted_strings_can_be_null=False,
    )

    def measure(row: arrow_csv.InvalidRow) -> str:
        widths.add(row.actual_columns)
        return "skip"

    def read(careful: bool) -> list[pa.ChunkedArray]:
        limits.check_shape(name, lines, max(widths), limits.TEXT_CELLS)
        reading = arrow_csv.ReadOptions(
            column_names=list(map(str, range(max(widths)))),
            block_size=_LONGEST_ROW if careful else min(_LONGEST_ROW, max(1 << 20, dialect.width << 14)),
            use_threads=not careful,  # threads that call back into Python can outlive it
        )
        parsing = arrow_csv.ParseOptions(
            delimiter=dialect.separator,
            newlines_in_values=careful or multiline,
            ignore_empty_lines=False,
            pad_short_rows=True,
            invalid_row_handler=measure if careful else None,
        )
        return arrow_csv.read_csv(pa.BufferReader(data or b"\n"), reading, parsing, converting).columns

    try:
        return read(careful=False)
    except pa.ArrowInvalid:
        read(careful=True)
        return read(careful=True)
