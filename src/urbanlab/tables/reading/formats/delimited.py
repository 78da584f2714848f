"""CSV, TSV and other delimited text."""

import re
from operator import methodcaller

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow

from urbanlab.core.errors import UserError
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Grid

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
    mark, from_r = re.escape(separator), QUOTED_TEXT.match(text)
    if from_r:  # so a bare NA is no text
        text = re.sub(rf'("[^"]*")|(?<=[\n{mark}])NA\b', lambda cell: cell[1] or "NaN", text)
    if separator == " " or f'{separator} "' in text[:_SAMPLE]:  # other spaces may indent a name
        text = re.sub(rf'(?m)("[^"]*")|(?:^|(?<={mark})) +', r"\1", text)
    data = text.encode() or b"\n"
    rows = _rows_without_quoted_text(data, name, separator)
    fields = np.fromiter(map(methodcaller("count", separator.encode()), rows), int) + 1
    longest = len(data) - sum(map(len, rows)) + max(map(len, rows))  # a block must hold a whole row
    del rows
    if from_r and separator != "," and (fields[1:20] == fields[0] + 1).all():
        data, fields[0] = separator.encode() + data, fields[0] + 1  # write.table names no row names
    limits.check(name, "text", len(fields), width := int(fields.max()))
    columns = arrow.read_csv(
        pa.BufferReader(data),
        arrow.ReadOptions(column_names=list(map(str, range(width))), block_size=longest + (1 << 20)),
        arrow.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, pad_short_rows=True
        ),
        arrow.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    ).columns
    if b"'" in data:
        columns = [pc.replace_substring_regex(cells, f"^{GUARD}", r"\1") for cells in columns]
    return Grid.of(name, list(map(Cells, columns)), 1, fields=fields), separator


def _rows_without_quoted_text(data: bytes, name: str, separator: str) -> list[bytes]:
    """Arrow must be told the widest row, and would let an open quote swallow the rows below it."""
    inside = rf"[^\r\n{re.escape(separator)}]"
    opening = f'"(?<!{inside}")'
    quoted = rf'{opening}(?:(?:[^"\r\n]++|"")*+"|(?:[^"]++|"")*+"(?!{inside}))'
    bare = re.sub(quoted.encode(), b"_", data)
    if b'"' in bare and (opened := re.search(opening.encode(), bare)):
        row = len(bare[: opened.end()].splitlines())
        raise UserError(f'{name}, line {row}: a quote (") is not closed in its cell.')
    return bare.splitlines()
