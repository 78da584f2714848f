"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
_LONGEST_ROW = 1 << 25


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
    try:
        columns = _parse(data, name, separator, lines, max(widths, default=1))
    except pa.ArrowInvalid:
        raise UserError(f"{name} has a row of over {_LONGEST_ROW >> 20} MB. Is a quote left open?") from None
    if len(columns[0]) < lines:
        # Arrow lets an unclosed quote swallow the rows that follow it.
        deque(_strict_rows(data, name, separator), maxlen=0)

    fields = np.full(len(columns[0]), len(columns))
    for column in columns:
        if column.null_count:
            fields -= flags(column.is_null().combine_chunks())
    # Each column is let go as soon as the grid has its trimmed copy.
    handed_over = (columns.pop(0) for _ in range(len(columns)))
    grid = Grid.of(name, map(_unguarded, handed_over) if b"'" in data else handed_over, len(fields))
    return replace(grid, fields=fields[grid.rows - 1], separator=separator)


def _unguarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^'('*[=+\-@\t\r])", r"\1")


def _rows(sample: str, separator: str, strip: bool = False) -> list[list[str]]:
    """The first rows, with spaces after a separator ignored before a quote if `strip`."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=strip)
    rows: list[list[str]] = []
    with suppress(csv.Error):  # a very long cell ends the sample
        rows.extend([cell.lstrip(" ") for cell in row] for row in islice(reader, _SAMPLE_ROWS) if row)
    return rows


def _widths(sample: str, separator: str) -> list[int]:
    return [len(row) for row in _rows(sample, separator, strip=True)]


def _regularity(sample: str, separator: str) -> int:
    """How many rows a separator cuts into equally many fields, in all and one after another."""
    widths = _widths(sample, separator)
    runs = [len(list(run)) for width, run in groupby(widths) if width > 1]
    return max(runs) + max(Counter(width for width in widths if width > 1).values()) if runs else 0


def _parse(data: bytes, name: str, separator: str, lines: int, width: int) -> list[pa.ChunkedArray]:
    """A row past the sample may have more fields, or more bytes, than the quick first try allows for."""
    widths = {width}

    def measure(row: arrow_csv.InvalidRow) -> str:
        widths.add(row.actual_columns)
        return "skip"

    try:
        return _columns(data, name, separator, lines, width)
    except pa.ArrowInvalid:
        _columns(data, name, separator, lines, width, measure)
        return _columns(data, name, separator, lines, max(widths), measure)


def _columns(
    data: bytes, name: str, separator: str, lines: int, width: int, on_long_row: Callable | None = None
) -> list[pa.ChunkedArray]:
    limits.check_shape(name, lines, width, limits.TEXT_CELLS)
    reading = arrow_csv.ReadOptions(
        column_names=list(map(str, range(width))),
        block_size=_LONGEST_ROW if on_long_row else min(_LONGEST_ROW, max(1 << 20, width << 14)),
        use_threads=on_long_row is None,  # threads that call back into Python can outlive it
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=b'"' in data,
        ignore_empty_lines=False,
        pad_short_rows=True,
        invalid_row_handler=on_long_row,
    )
    converting = arrow_csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False)
    return arrow_csv.read_csv(pa.BufferReader(data or b"\n"), reading, parsing, converting).columns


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
