"""From a sheet as it is laid out to one column of cells for each name."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading import limits
from urbanlab.tables.reading.grid import Grid, shortened
from urbanlab.tables.reading.layout.header import find_header
from urbanlab.tables.reading.layout.names import name_columns
from urbanlab.tables.reading.layout.rows import Rows
from urbanlab.tables.reading.layout.vocabulary import YEAR_NAMES, year_in
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import matches, name_key
from urbanlab.tables.reading.values.columns import Column
from urbanlab.tables.reading.values.numbers import plain_numbers
from urbanlab.tables.reading.values.signs import FLAG

_PANDAS_BLANK = re.compile(r"Unnamed: \d+(?:\.\d+)?|__index_level_\d+__")


@dataclass(frozen=True)
class Cells:
    """Named columns: trimmed text, or values whose type the file has stated."""

    names: list[str]
    columns: Iterable[pa.Array | Column]
    rows: np.ndarray
    notes: tuple[str, ...] = ()


def tidy(grid: Grid, options: ReadOptions) -> Cells:
    """Leave out what is not data, and stack the years of a yearbook."""
    header = find_header(grid, options.header)
    named = name_columns(grid, header, stated=options.header is not None)
    notes = []
    if titles := range(min(header.rows, default=0)):
        notes.append(f"Left out above the header: {grid.list_rows(titles)}.")
    if named.unused:
        notes.append(f"Left out as units or other names of the columns: {grid.list_rows(named.unused)}.")

    body = grid.take(np.arange(header.end, len(grid)))
    rows = Rows(body, header.numeric)
    if len(body) and not options.keep_rows:
        rows.sort([grid.cells(row) for row in header.rows], titled=bool(titles))
    data = body.take(np.flatnonzero(rows.kept))
    if not len(data):
        raise UserError(f"{grid.name} has no rows of data under its header.")
    notes += rows.notes
    if grid.fields is not None and data.fields is not None and header.rows:
        notes += _check_fields(data, data.fields, grid.fields[header.rows].max(), named.names)

    by_year: dict[str | None, list[tuple[str, pa.Array]]] = {None: []}
    for name, year, column in zip(named.names, named.years, data.columns, strict=True):
        by_year.setdefault(year, []).append((name, column))
    title = grid.first_cell(titles[-1]) if titles else None
    shared = by_year.pop(None) + _headings(rows, data, named.names, title)
    if not by_year:
        cells = labelled(shared, data.rows)
    else:
        cells = stack(
            {str(year): labelled(shared + own, data.rows) for year, own in by_year.items()}, grid.name
        )
    return replace(cells, notes=(*notes, *cells.notes))


def _check_fields(data: Grid, fields: np.ndarray, expected: int, names: list[str]) -> list[str]:
    """A separator inside a value moves the rest of its row to the right, past the last name."""
    named = max(at for at, name in enumerate(names) if name) + 1
    spilled = data.filled[named:].any(axis=0)
    if (overlong := np.flatnonzero(spilled & (fields > expected))).size:
        raise UserError(
            f"{data.name}: {data.list_rows(overlong[:1])} has more fields than the header's {expected}. "
            f"Put quotes around any value that holds {data.separator!r}, or name the extra column."
        )
    short = np.flatnonzero(fields < named)
    return (
        [f"Fewer fields than the header, so the last are missing: {data.list_rows(short)}."]
        if len(short)
        else []
    )


def _headings(rows: Rows, data: Grid, names: list[str], title: str | None) -> list[tuple[str, pa.Array]]:
    """The heading above each row, as a column, where the rows' own names do not tell them apart."""
    at = np.flatnonzero(rows.headings)
    keys = [
        column for column, name in enumerate(names) if column in rows.labels or name_key(name) in YEAR_NAMES
    ]
    if not len(at) or len(set(zip(*(data.columns[key].to_pylist() for key in keys), strict=True))) == len(
        data
    ):
        return []
    above = np.searchsorted(at, np.flatnonzero(rows.kept))
    texts = [title, *map(rows.body.first_cell, at.tolist())]
    years = [year_in(text) for text in texts]
    name, values = ("year", years) if all(years[1:]) else ("heading", texts)
    return [(name, pa.array(values, pa.string()).take(above))]


def labelled(columns: list[tuple[str, pa.Array]], rows: np.ndarray) -> Cells:
    """Give every column a name of its own, and leave out those that have no name and tell nothing."""
    names, notes = distinct_names([name for name, _ in columns])
    kept: dict[str, pa.Array] = {}
    flags = []
    for name, (given, cells) in zip(names, columns, strict=True):
        if not is_unnamed(given):
            kept[name] = cells
        elif not kept and _counts_rows(cells):
            notes.append("Left out as row numbers: the first column, which has no name.")
        elif kept and matches(cells.drop_null(), FLAG).all() and 0 < cells.null_count < len(cells):
            flags.append(name)
        elif cells.null_count < len(cells):
            notes.append(f"A column with no name is called '{name}'.")
            kept[name] = cells
    notes += [f"Left out as flags of quality, with no name: {listing(flags)}."] * bool(flags)
    return Cells(list(kept), kept.values(), rows, tuple(notes))


def is_unnamed(name: str) -> bool:
    return not name or bool(_PANDAS_BLANK.fullmatch(name))


def _counts_rows(cells: pa.Array) -> bool:
    """Whole numbers such as a saved index leaves, even after filtering. Codes start higher, or with a 0."""
    values = plain_numbers(cells)
    whole = values is not None and (values == np.floor(values)).all() and 0 <= values.min() < 1000
    return bool(whole) and not matches(cells, "^0[0-9]").any()


def distinct_names(given: list[str]) -> tuple[list[str], list[str]]:
    """Unique names, and a note on repeats. No repeat keeps the bare name, as either could be meant."""
    names = [f"column {at + 1}" if is_unnamed(name) else name for at, name in enumerate(given)]
    counts, taken = Counter(names), set(names)
    numbers: Counter[str] = Counter()
    for at, name in enumerate(names):
        while counts[name] > 1 and names[at] in taken:
            numbers[name] += 1
            names[at] = f"{name} ({numbers[name]})"
        taken.add(names[at])
    return names, [
        f"Repeated names are numbered, as in 'name (2)': {listing(map(shortened, numbers))}."
    ] * bool(numbers)


def stack(years: dict[str, Cells], name: str) -> Cells:
    """The years one under another, with a column `year`. Columns are matched by name."""
    names: dict[str, str] = {}
    for cells in years.values():
        for column in cells.names:
            names.setdefault(name_key(column), column)
    rows = np.concatenate([cells.rows for cells in years.values()])
    limits.check_shape(name, len(rows), len(names), limits.SHEET_CELLS)
    parts: dict[str, list[pa.Array]] = {column: [] for column in names.values()}
    notes = [f"Stacked into one row for each place and year: {listing(years)}."]
    for year, cells in years.items():
        own = {
            names[name_key(column)]: found for column, found in zip(cells.names, cells.columns, strict=True)
        }
        if len(own) < len(cells.names):
            raise UserError(f"{name}: two columns of {year} have names that differ only in case or spacing.")
        for column, found in parts.items():
            found.append(own.get(column, pa.nulls(len(cells.rows), pa.string())))
        if absent := [column for column in parts if column not in own]:
            notes.append(f"Missing throughout {year}, which has no such column: {listing(absent)}.")
        notes += cells.notes
    first, *others = ((column, pa.concat_arrays(found)) for column, found in parts.items())
    year_cells = pa.array(np.repeat(list(years), [len(cells.rows) for cells in years.values()]), pa.string())
    added = [] if "year" in names else [("year", year_cells)]
    columns = dict([first, *added, *others])
    return Cells(list(columns), columns.values(), rows, tuple(dict.fromkeys(notes)))
