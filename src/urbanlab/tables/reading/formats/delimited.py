"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Grid, Line

# As R writes: the header quoted, and on the next line a word in quotes that it does not need.
QUOTED_TEXT = re.compile(r'"[^"\n]*"[,;\t ]"[^\n]*"\r?\n[^\n]*"\w[\w .-]*"')
GUARD = r"'('*[=+\-@\t\r])"  # keeps a spreadsheet from running text as a formula
_SAMPLE = 100_000


def find_separator(sample: str) -> str:
    """Of those that occur, the one that cuts the most regular rows. A tie goes to the rarer in prose."""
    if len(candidates := [mark for mark in "\t;|," if mark in sample]) < 2:
        return "".join(candidates) or (" " if re.match(r".*\S +\S.*\n.* -?\.?\d[\d.]*\s", sample) else ",")
    from clevercsv.detect_pattern import SimpleDialect, pattern_score

    sample = re.sub("[\r\n]+", "\n", sample[: sample.rfind("\n") + 1] or sample)
    return max(candidates, key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")))


def read_delimited(text: str, name: str, separator: str | None) -> tuple[Grid, str]:
    """The cells, with rows numbered as a spreadsheet would number them, and the separator."""
    if stated := re.match(r'(?i)"?sep=([\t -/:;|])"?[,;\t]*(?=[\r\n])', text):
        text, separator = text[stated.end() :], separator or stated[1]
    separator = separator or find_separator(text[:_SAMPLE])
    limits.check(name, "text", rows=text.count("\n"))
    if from_r := QUOTED_TEXT.match(text):  # so a bare NA is no text
        text = re.sub(rf'("[^"]*")|(?<=[\n{re.escape(separator)}])NA\b', lambda cell: cell[1] or "NaN", text)
    rows = _rows(text, name, separator)
    head = list(islice(rows, 20)) or [[""]]
    if from_r and separator != "," and all(len(row) == len(head[0]) + 1 for row in head[1:]):
        head[0].insert(0, "")  # write.table has no name over the row names
    rows, fields, parts = chain(head, rows), list[int](), []
    while batch := list(islice(rows, 500)):
        fields += map(len, batch)
        limits.check(name, "text", len(fields), max(map(len, batch)))
        parts.append(pa.table({str(n): pa.array(c, pa.string()) for n, c in enumerate(zip_longest(*batch))}))
    columns = pa.concat_tables(parts, promote_options="default").columns
    if "'" in text:
        columns = [pc.replace_substring_regex(cells, f"^{GUARD}", r"\1") for cells in columns]
    return Grid.of(name, list(map(Cells, columns)), 1, fields=np.array(fields)), separator


def _rows(text: str, name: str, separator: str) -> Iterator[Line]:
    csv.field_size_limit(2**31 - 1)  # an outline as text can run to megabytes
    lines = io.StringIO(text, newline="").readlines()
    skip = separator == " " or f'{separator} "' in text[:_SAMPLE]  # other spaces may indent a name
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=skip), 0
    for row in reader:
        if reader.line_num > done + 1:  # a quote left open would swallow the rows that follow it
            try:
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            except csv.Error:
                raise UserError(f'{name}, line {done + 1}: a quote (") is not closed in its cell.') from None
        done = reader.line_num
        yield row or [""]
