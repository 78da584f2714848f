"""How a text file separates and quotes its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

from urbanlab.core.errors import UserError

# The rarer in ordinary text, the earlier: a tie goes to the first.
_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -/:;|])"?[,;\t]*(?=[\r\n])', re.I)
# As R writes: the header quoted, and on the next line a word in quotes that it does not need.
_QUOTED_TEXT = re.compile(r'"[^"\n]*"[,;\t ]"[^\n]*"\r?\n[^\n]*"\w[\w .-]*"')
_SAMPLE_ROWS = 100
_SAMPLE_BYTES = 300_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int  # the most fields in one of the first rows
    quotes_text: bool  # all text is in quotes, so a bare NA is no text


def find_dialect(data: bytes, name: str) -> tuple[bytes, Dialect]:
    """The dialect, and the text without what Arrow would misread."""
    stated = _SEPARATOR_LINE.match(data)
    data = data[stated.end() :] if stated else data
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    separator, rows = _separator(sample, stated[1].decode() if stated else None)
    quotes_text = bool(_QUOTED_TEXT.match(sample)) and len(set(map(len, rows[1:-1]))) < 2
    # Between commas, one field too many may as well be a decimal comma.
    if quotes_text and separator != "," and _lacks_name_of_row_names(rows):
        data = b'""' + separator.encode() + data
    if separator == " " or (f'{separator} "' in sample and _has_quotes_after_spaces(sample, separator, rows)):
        rewritten = io.StringIO()
        csv.writer(rewritten, delimiter=separator).writerows(strict_rows(data, name, separator))
        data, quotes_text = rewritten.getvalue().encode(), False
    return data, Dialect(separator, max(map(len, rows), default=1), quotes_text)


def strict_rows(data: bytes, name: str, separator: str) -> Iterator[list[str]]:
    """Slower than Arrow, but it skips spaces before a quote and refuses a quote left open."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error:
        raise UserError(f'{name}, line {start}: a quote (") is not closed where its cell ends.') from None


def _rows(sample: str, separator: str, skip_spaces: bool = True) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=skip_spaces)
    rows: list[list[str]] = []
    with suppress(csv.Error):  # a very long cell ends the sample
        rows.extend(filter(None, islice(reader, _SAMPLE_ROWS)))
    return rows


def _separator(sample: str, stated: str | None) -> tuple[str, list[list[str]]]:
    """The separator, and the first rows as it cuts them."""
    cut = {mark: _rows(sample, mark) for mark in stated or [m for m in _SEPARATORS if m in sample] or ","}
    best = max(cut, key=lambda mark: _regularity(cut[mark]))
    if not stated and not _regularity(cut[best]):
        rows = _rows(sample, " ")
        is_even = len(rows) > 1 and (_regularity(rows) == 2 * len(rows) or _lacks_name_of_row_names(rows))
        if is_even and len(rows[0]) > 1 and re.search(r' -?\d+\.\d|[\d"] +-?\d', sample):
            return " ", rows
    return best, cut[best]


def _regularity(rows: list[list[str]]) -> int:
    """How many rows have equally many fields, in all and one after another."""
    widths = list(map(len, rows))
    runs = [len(list(run)) for width, run in groupby(widths) if width > 1]
    return max(runs) + max(Counter(width for width in widths if width > 1).values()) if runs else 0


def _has_quotes_after_spaces(sample: str, separator: str, rows: list[list[str]]) -> bool:
    literal = [[cell.lstrip(" ") for cell in row] for row in _rows(sample, separator, skip_spaces=False)]
    return literal != [[cell.lstrip(" ") for cell in row] for row in rows]


def _lacks_name_of_row_names(rows: list[list[str]]) -> bool:
    """R's `write.table` starts each row but the header with the row's name."""
    return len(rows) > 1 and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:])
