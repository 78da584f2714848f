"""From a sheet as it is laid out to one column of cells for each name."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Cells, Columns, Grid, Line
from urbanlab.tables.reading.layout.header import find_header
from urbanlab.tables.reading.layout.levels import name_columns
from urbanlab.tables.reading.layout.names import labelled
from urbanlab.tables.reading.layout.rows import Rows, SecondTableError
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import name_key, tidy_name, tidy_text
from urbanlab.tables.reading.vocabulary import says


def tidy(grid: Grid, options: ReadOptions) -> Columns:
    """The table of a sheet. A continuation with other columns for the same rows goes beside it."""
    try:
        return _one_table(grid, options)
    except SecondTableError as error:
        if error.continued_at is None:
            raise
        left = _one_table(grid.take(np.flatnonzero(grid.rows < error.continued_at)), options)
        right = tidy(
            grid.take(np.flatnonzero(grid.rows >= error.continued_at)), replace(options, header=None)
        )
        shared = [name for name in right.cells if name in left.cells]
        if next(iter(left.cells)) not in shared or not all(
            tidy_text(left.cells[name].shown).equals(tidy_text(right.cells[name].shown)) for name in shared
        ):
            raise
        notes = (
            *left.notes,
            f"The columns from row {error.continued_at} on are put beside the others.",
            *right.notes,
        )
        cells = left.cells | {name: cells for name, cells in right.cells.items() if name not in shared}
        return Columns(cells, left.rows, notes, True, {**right.descriptions, **left.descriptions})


def _one_table(grid: Grid, options: ReadOptions) -> Columns:
    """Leave out what is not data, and stack the years of a yearbook."""
    top, header = find_header(grid, options.header)
    names, years, unused = name_columns(grid, top, header, stated=options.header is not None)
    titles, numeric = top.lines[: header.start], top.numeric_below(header.stop - 1)
    left_out = {"above the header": list(range(header.start)), "as units or other names": unused}
    notes = [f"Left out {what}: {grid.listed(rows)}." for what, rows in left_out.items() if rows]
    data, headings = grid.take(np.arange(header.stop, len(grid))), []
    if len(data) and not options.keep_rows:
        rows = Rows(data, numeric, titles, top.lines[header.start : header.stop])
        data, notes = data.take(np.flatnonzero(rows.kept)), notes + rows.notes
        headings = _headings(rows, data, names, titles)
    if not len(data):
        raise UserError(f"{grid.name} has no rows of data under its header.")
    printed = bool(notes) or len(header) > 1
    if grid.fields is not None and header:
        notes += _check_fields(data, grid.fields[header].max(), names)

    by_year: dict[str, list[tuple[str, Cells]]] = {"": []}
    for name, year, cells in zip(names, years, data.columns, strict=True):
        by_year.setdefault(year, []).append((name, cells))
    shared = by_year.pop("") + headings
    parts = {year: labelled(shared + own, data.rows) for year, own in by_year.items()}
    columns = stack(parts, grid.name) if parts else labelled(shared, data.rows)
    # A name may run on over the rows that gave none.
    whole = (
        " ".join(dict.fromkeys(cells)) for cells in zip(*top.lines[header.start : header.stop], strict=True)
    )
    headers = dict(zip(names, map(tidy_name, whole), strict=True)) if unused else {}
    longer = {
        name: text
        for name, text in headers.items()
        if name in columns.cells and name != text and text.startswith(name)
    }
    return replace(columns, notes=(*notes, *columns.notes), printed=printed, descriptions=longer)


def _check_fields(data: Grid, expected: int, names: Line) -> list[str]:
    """A separator inside a value moves the rest of its row to the right, past the last name."""
    named, fields = max(at for at, name in enumerate(names) if name) + 1, np.asarray(data.fields)
    spilled = np.any([cells.filled for cells in data.columns[named:]], axis=0)
    if (overlong := np.flatnonzero(spilled & (fields > expected))).size:
        raise UserError(
            f"{data.name}: {data.listed(overlong[:1])} has more fields than the header. Put quotes "
            "around any value that holds the separator, name the extra column, or set the option sep."
        )
    short = np.flatnonzero(fields < named)
    return [f"Fewer fields than the header, so the last are missing: {data.listed(short)}."][: len(short)]


def _headings(rows: Rows, data: Grid, names: Line, titles: list[Line]) -> list[tuple[str, Cells]]:
    """The heading above each row, as a column, where the rows' own names do not tell them apart."""
    keys = [at for at, name in enumerate(names) if not (at and rows.numeric[at]) or says(name, "time")]
    labels = (data.columns[key].shown.fill_null("").to_pylist() for key in keys if rows.headings)
    counts = Counter(zip(*labels, strict=True))
    if all(count == 1 or any(says(name, "total") for name in key) for key, count in counts.items()):
        return []
    at = sorted(rows.headings)
    texts = [" ".join(filter(None, map(" ".join, titles))).strip(), *map(rows.headings.__getitem__, at)]
    dated = [set(re.findall(r"(?<!\d)(?:19|20)\d\d(?:[-–/]\d+)?(?!\d)", text)) for text in texts]
    years = [found.pop() if len(found) == 1 else None for found in dated]
    above = np.searchsorted(at, np.flatnonzero(rows.kept))
    is_dated = all(years[step] for step in set(above)) and len(set(years) - {None}) > 1
    name, values = ("year", years) if is_dated and "year" not in names else ("heading", texts)
    return [(name, Cells(pa.array([value or None for value in values], pa.string()).take(above)))]


def stack(years: dict[str, Columns], name: str) -> Columns:
    """The years one under another, with a column `year`. Columns are matched by name."""
    keyed = {year: {name_key(k): cells for k, cells in part.cells.items()} for year, part in years.items()}
    names: dict[str, str] = {}
    rows = np.concatenate([part.rows for part in years.values()])
    for column in (column for part in years.values() for column in part.cells):
        names.setdefault(name_key(column), column)
    limits.check(name, "workbook", len(rows), len(names))
    notes = [f"Stacked into one row for each place and year: {listing(years)}."]
    for year, part in years.items():
        if len(keyed[year]) < len(part.cells):
            raise UserError(f"{name}: two columns of {year} have names that differ only in case or spacing.")
        if absent := [column for key, column in names.items() if key not in keyed[year]]:
            notes.append(f"Missing throughout {year}, which has no such column: {listing(absent)}.")
        notes += part.notes

    sizes = [len(part.rows) for part in years.values()]
    first, *others = (
        (column, Cells.stacked((keyed[y].get(key) for y in years), sizes)) for key, column in names.items()
    )
    year_cells = Cells(pa.array(np.repeat(list(years), sizes)))
    added = [] if "year" in names else [("year", year_cells)]
    printed = any(part.printed for part in years.values())
    return Columns(dict([first, *added, *others]), rows, tuple(dict.fromkeys(notes)), printed)
