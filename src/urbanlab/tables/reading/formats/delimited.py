"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Grid, Line

# As R writes: the header quoted, and on the next line a word in quotes that it does not need.
QUOTED_TEXT = re.compile(r'"[^"\n]*"[,;\t ]"[^\n]*"\r?\n[^\n]*"\w[\w .-]*"')
GUARD = r"'('*[=+\-@\t\r])"  # keeps a spreadsheet from running text as a formula
_STATED = re.compile(r'"?sep=([\t -/:;|])"?[,;\t]*(?=[\r\n])', re.I)
_SAMPLE = 100_000


def find_separator(sample: str) -> str:
    """Of those that occur, the one that cuts the most regular rows. A tie goes to the rarer in prose."""
    if len(candidates := [mark for mark in "\t;|," if mark in sample]) < 2:
        spaced = not candidates and re.match(r".*\S +\S.*\n.* -?\.?\d[\d.]*\s", sample)
        return " " if spaced else "".join(candidates) or ","
    from clevercsv.detect_pattern import SimpleDialect, pattern_score

    sample = re.sub("[\r\n]+", "\n", sample[: sample.rfind("\n") + 1] or sample)
    return max(candidates, key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")))


def read_delimited(text: str, name: str, separator: str | None) -> tuple[Grid, str]:
    """The cells, with rows numbered as a spreadsheet would number them, and the separator."""
    if stated := _STATED.match(text):
        text, separator = text[stated.end() :], separator or stated[1]
    separator = separator or find_separator(text[:_SAMPLE])
    if QUOTED_TEXT.match(text):  # so a bare NA is no text
        text = re.sub(
            rf'("[^"]*")|(?<![^\n{re.escape(separator)}])NA\b(?! \w)', lambda m: m[1] or "NaN", text
        )
    limits.check(name, "text", rows=text.count("\n"))
    rows, batches = _rows(text, name, separator), []
    while batch := list(islice(rows, 2000)):
        batches.append(pa.array(batch, pa.list_(pa.string())))
    lists = pa.concat_arrays(batches or [pa.array([], pa.list_(pa.string()))])
    cells = pc.replace_substring_regex(lists.values, f"^{GUARD}", r"\1") if "'" in text else lists.values
    starts, fields = lists.offsets.to_numpy()[:-1].copy(), lists.value_lengths().to_numpy().copy()
    limits.check(name, "text", len(fields), fields.max(initial=0))
    # R's write.table has no name over the row names. Between commas, that may as well be a decimal comma.
    shift = (
        separator != "," and text.startswith('"') and len(fields) > 1 and (fields[1:] == fields[0] + 1).all()
    )
    lead = (np.arange(len(fields)) == 0) & bool(shift)
    columns = [
        Cells(cells.take(pa.array(starts + at - lead, mask=(at < lead) | (at >= fields + lead))))
        for at in range(fields.max(initial=0))
    ]
    return Grid.of(name, columns, np.arange(len(fields)) + 1, fields=fields + lead), separator


def _rows(text: str, name: str, separator: str) -> Iterator[Line]:
    csv.field_size_limit(2**31 - 1)  # an outline as text can run to megabytes
    lines = io.StringIO(text, newline="").readlines()
    # Spaces that do not stand before a quote are kept, as they may indent a name.
    skip = separator == " " or f'{separator} "' in text[:_SAMPLE]
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=skip), 0
    for row in reader:
        if reader.line_num > done + 1:  # a quote left open would swallow the rows that follow it
            try:
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            except csv.Error:
                raise UserError(f'{name}, line {done + 1}: a quote (") is not closed in its cell.') from None
        done = reader.line_num
        yield row
