"""Names with no values beside them: headings, or places with no data."""

from itertools import compress

import numpy as np

from urbanlab.tables.reading.grid import Grid, Line, first_cell
from urbanlab.tables.reading.text import tidy_name
from urbanlab.tables.reading.values.formatting import Kind, kind_of
from urbanlab.tables.reading.vocabulary import says, year_in

_KINDS = ("region", "province", "group")


def find_headings(
    body: Grid, numeric: np.ndarray, lines: dict[int, Line], data: np.ndarray, printed: bool, yearbook: bool
) -> list[int]:
    """A heading needs some sign that it is one. `data` are the rows with values."""
    if not lines:
        return []
    first = int(np.argmax([cells.filled.any() for cells in body.columns]))
    names = {
        row: tidy_name(first_cell(line))
        for row, line in lines.items()
        if all(says(cell, "dash") for cell in compress(line[first + 1 :], numeric[first + 1 :]))
    }
    # Where names are indented under others, that settles it.
    over_indented = [r for r in names if not body.indented[r] and body.indented[r + 1 : r + 2].any()]
    if len(over_indented) > 1 and body.indented[data].mean() > 0.5:
        return over_indented

    places = [tidy_name(name) for name in body.columns[first].take(data[:999]).shown.drop_null().to_pylist()]
    kinds = [kind for kind in _KINDS if 2 * sum(says(p, kind) for p in places) < len(places)]
    lone = {row for row in names if sum(map(bool, lines[row])) == 1}
    groups = {row for row, name in names.items() if kinds and says(name, *kinds)}
    rows = sorted(row for row in lone | groups if row < data.max(initial=0))
    if not any(map(str.isupper, places)):
        groups |= {row for row in lone if names[row].isupper() and len(names[row]) > 3}
    sure = {
        row
        for row in lone.intersection(rows)
        if year_in(names[row])
        or (body.rows[row], first) in body.spans
        or (numeric[first] and lines[row][first] and kind_of(names[row]) == Kind.WORD)
    }
    # Headings divide the whole table, so the first comes before any data but a yearbook's whole country.
    from_top = bool(rows) and np.searchsorted(data, rows[0]) <= (printed and len(rows) > 1)
    divide = from_top and (yearbook or len(rows) > 1)
    sure |= {row for row in rows if row in groups and (divide or printed or says(names[row], "heading"))}
    # Where most show what they are, one that does not is a place. So it is beside one column of numbers.
    if divide and printed and 2 * len(sure) <= len(rows) and numeric[first + 1 :].sum() > 1:
        sure |= {
            row for row in rows if lines[row][first] and not (numeric[first] or says(names[row], "place"))
        }
    return sorted(sure)
