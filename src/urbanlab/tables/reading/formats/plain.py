"""The quick way through a CSV as programs write it: one row of names, and then nothing but data."""

import csv
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow

from urbanlab.tables.reading import limits
from urbanlab.tables.reading.formats.delimited import GUARD, QUOTED_TEXT, find_separator
from urbanlab.tables.reading.grid import Cells, Columns
from urbanlab.tables.reading.layout.header import is_simple
from urbanlab.tables.reading.layout.names import labelled
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import among, tidy_name, trimmed
from urbanlab.tables.reading.values.columns import MONTH
from urbanlab.tables.reading.vocabulary import says

_ROWS = 9
_GAPS = ["", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "NULL", "null", ".."]
_AMOUNTS = re.compile(r"(?:(?:-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?(?:[eE][-+]?\d+)?|NA|NaN|nan|\.\.)?\n)+")
_SEPARATED, _MONTH = re.compile(r"\d[.,]"), re.compile(MONTH, re.M)
_FRACTION = r"\n-?(?![1-9]\d{0,2}[.,]\d{3}\n)\d+%s\d+\n"  # 1,234 proves nothing


def read_plain(
    file: pa.NativeFile, name: str, options: ReadOptions, as_typed: Callable[[str], bool]
) -> Columns | None:
    """Arrow types the numbers as it parses. None if the file is not so plain."""
    head = b"\n".join(file.read_at(1 << 18, 0).split(b"\n", _ROWS)[:-1])
    try:
        sample = head.decode("utf-8-sig") + "\n"
        separator = options.separator or find_separator(sample)
        lines = list(csv.reader(sample.splitlines(), delimiter=separator, strict=True))
        cut = ["\n".join(column[1:]) + "\n" for column in zip(*lines, strict=True)]
    except (ValueError, csv.Error):
        return None
    if len(lines) < 3 or options.header is not None or options.sheet or re.search(GUARD, sample):
        return None
    names, joined = list(map(tidy_name, lines[0])), "\n" + "".join(cut)
    proven = [mark for mark in ".," if mark in joined and re.search(_FRACTION % f"[{mark}]", joined)]
    marks = set(options.decimal_mark or proven or "." * (separator == ","))
    amounts = [_holds_amounts(cells) and not as_typed(label) for label, cells in zip(names, cut, strict=True)]
    if len(marks) != 1 or not any(amounts) or not is_simple(lines[:5], amounts.index(True) + 12):
        return None
    mark, keys = marks.pop(), list(map(str, range(len(names))))
    converting = arrow.ConvertOptions(
        default_column_type=pa.float64(),
        column_types={key: pa.string() for key, typed in zip(keys, amounts, strict=True) if not typed},
        null_values=_GAPS,
        strings_can_be_null=(from_r := bool(QUOTED_TEXT.match(sample))),
        quoted_strings_can_be_null=not from_r,
        decimal_point=mark,
    )
    file.seek(0)
    reading = arrow.ReadOptions(column_names=keys, skip_rows=1, block_size=max(1 << 19, len(names) << 12))
    parsing = arrow.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    try:
        table = arrow.read_csv(file, reading, parsing, converting)
    except pa.ArrowInvalid:
        return None
    limits.check(name, "text", *table.shape)
    columns = zip(table.columns, amounts, strict=True)
    cells = [Cells(numbers=column) if typed else Cells(trimmed(column)) for column, typed in columns]
    named, rows = list(zip(names, cells, strict=True)), np.arange(len(table)) + 2
    return None if _has_other_rows(cells, names[0]) else labelled(named, rows, separator=separator, mark=mark)


def _holds_amounts(cells: str) -> bool:
    """Whole numbers of one width may be codes, with leading zeros further down."""
    varied = _SEPARATED.search(cells) or len(set(map(len, cells.split()))) > 1
    return bool(varied and _AMOUNTS.fullmatch(cells) and not _MONTH.match(cells))


def _has_other_rows(columns: list[Cells], corner: str) -> bool:
    """A row with no amounts, a note, the header again, guarded text, or rows lost in an open quote."""
    amounts, texts = ([c for c in columns if (c.text is None) == typed] for typed in (True, False))
    data = b"".join(cells.shown.buffers()[2] or b"" for cells in texts)
    first = columns[0].text
    again = first is not None and (among(first, [corner]).any() or says(f"{first[-1]}:", "footnote"))
    if again or b"\n" in data or (b"'" in data and re.search(GUARD.encode(), data)):
        return True
    if not all(cells.numbers.null_count for cells in amounts):
        return False
    labels = np.sum([cells.filled for cells in texts], axis=0)  # no heading or note has three
    return bool((np.all([np.isnan(cells.stored) for cells in amounts], axis=0) & (labels < 3)).any())
