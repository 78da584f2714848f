"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.text import flags

# The rarer in ordinary text, the earlier: a tie goes to the first.
_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -/:;|])"?[,;\t]*(?=[\r\n])', re.I)
_SAMPLE_ROWS = 100
_SAMPLE_BYTES = 300_000
_BLOCK = 1 << 24


def read_delimited(data: bytes, name: str) -> Grid:
    """The cells of UTF-8 text. Rows are numbered as a spreadsheet would number them."""
    stated = _SEPARATOR_LINE.match(data)
    data = data[stated.end() :] if stated else data
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    present = [mark for mark in _SEPARATORS if mark in sample] or [","]
    separator = stated[1].decode() if stated else max(present, key=lambda mark: _regularity(sample, mark))
    widths = _widths(sample, separator)
    if f'{separator} "' in sample and _rows(sample, separator) != _rows(sample, separator, strip=True):
        data = _without_initial_spaces(data, name, separator)

    lines = max(data.count(b"\n"), data.count(b"\r") if b"\r" in data else 0)
    lines += not data.endswith((b"\n", b"\r"))
    table = _parse(data, name, separator, lines, max(widths, default=1))
    if table.num_rows < lines:
        # Arrow lets an unclosed quote swallow the rows that follow it.
        deque(_strict_rows(data, name, separator), maxlen=0)

    fields = np.full(table.num_rows, table.num_columns)
    for column in table.columns:
        if column.null_count:
            fields -= flags(column.is_null().combine_chunks())
    grid = Grid.of(name, table.columns)
    return replace(grid, fields=fields[grid.rows - 1], separator=separator)


def _rows(sample: str, separator: str, strip: bool = False) -> list[list[str]]:
    """The first rows, with spaces after a separator ignored before a quote if `strip`."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=strip)
    try:
        return [[cell.lstrip(" ") for cell in row] for row in islice(reader, _SAMPLE_ROWS) if row]
    except csv.Error:
        return []


def _widths(sample: str, separator: str) -> list[int]:
    return [len(row) for row in _rows(sample, separator, strip=True)]


def _regularity(sample: str, separator: str) -> int:
    """How many rows a separator cuts into equally many fields, in all and one after another."""
    widths = _widths(sample, separator)
    runs = [len(list(run)) for width, run in groupby(widths) if width > 1]
    return max(runs) + max(Counter(width for width in widths if width > 1).values()) if runs else 0


def _parse(data: bytes, name: str, separator: str, lines: int, width: int) -> pa.Table:
    limits.check_shape(name, lines, width, limits.TEXT_CELLS)
    widest = width

    def too_wide(row: arrow_csv.InvalidRow) -> str:
        nonlocal widest
        widest = max(widest, row.actual_columns)
        return "skip"

    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data or b"\n"),
            # Threads that call back into Python can outlive the interpreter.
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(width))), block_size=_BLOCK, use_threads=False
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                pad_short_rows=True,
                invalid_row_handler=too_wide,
            ),
            arrow_csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise UserError(f"{name} has a row of over {_BLOCK >> 20} MB. Is a quote left open?") from None
    return table if widest == width else _parse(data, name, separator, lines, widest)


def _strict_rows(data: bytes, name: str, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error:
        raise UserError(f'{name}, line {start}: a quote (") is not closed where its cell ends.') from None


def _without_initial_spaces(data: bytes, name: str, separator: str) -> bytes:
    """Arrow takes a quote after a space for part of the text."""
    rewritten = io.StringIO()
    csv.writer(rewritten, delimiter=separator).writerows(_strict_rows(data, name, separator))
    return rewritten.getvalue().encode()
