"""Which sheets of a file make the table."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.reading.grid import Grid, Sheets
from urbanlab.tables.reading.layout.tidy import Cells, stack, tidy
from urbanlab.tables.reading.layout.vocabulary import NAME_WITH_YEAR
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import name_key
from urbanlab.tables.reading.values.numbers import read_numbers


def gather(sheets: Sheets, name: str, options: ReadOptions) -> Cells:
    """The sheet that the user names; else the sheets named by year; else the only one with a table."""
    if options.sheet is None:
        titles = [title for title in sheets.grids if title not in sheets.hidden]
    else:
        titles = [_named(list(sheets.grids), options.sheet, name)]
    grids = {title: grid for title in titles if len(grid := sheets.grids[title]())}
    if not grids:
        raise UserError(
            f"{name} is empty." if len(sheets.grids) == 1 else f"{name}: nothing is on {listing(titles)}."
        )

    tables = [title for title, grid in grids.items() if len(grids) == 1 or _holds_table(grid)]
    if years := _years(list(grids)):
        chosen = list(years.values())
        cells = stack(
            {year: _with_sheet(tidy(grids[title], options), title) for year, title in years.items()}, name
        )
    elif len(tables) == 1:
        chosen, cells = tables, tidy(grids[tables[0]], options)
    else:
        raise UserError(
            f"{name} has several sheets: {listing(tables or grids)}. Choose one with the option sheet."
        )
    others = [
        title for title in sheets.grids if title not in chosen and (title in grids or title in sheets.hidden)
    ]
    notes = [f"Sheet{'s' * (len(others) > 1)} not read: {listing(others)}."] * bool(
        others and options.sheet is None
    )
    return replace(cells, notes=(*sheets.notes, *notes, *cells.notes))


def _named(titles: list[str], wanted: str | int, name: str) -> str:
    for title in titles:
        if name_key(title) == name_key(str(wanted)):
            return title
    if str(wanted) in map(str, range(1, len(titles) + 1)):
        return titles[int(wanted) - 1]
    raise unknown("sheet", wanted, titles, where=name)


def _years(titles: list[str]) -> dict[str, str]:
    """Sheets by year, if two or more have names that differ in nothing else."""
    found = [match for title in titles if (match := NAME_WITH_YEAR.fullmatch(title))]
    wordings = {(name_key(match[1]), name_key(match[3]).removesuffix("年")) for match in found}
    years = {match[2]: match[0] for match in found}
    return years if len(years) == len(found) > 1 and len(wordings) == 1 else {}


def _holds_table(grid: Grid) -> bool:
    """Unlike a cover or a page of notes, a table has numbers beside other cells on several rows."""
    top = grid.take(np.flatnonzero(grid.filled.sum(axis=0) > 1)[:50])
    numbers = read_numbers(pa.concat_arrays(top.columns)).is_number.reshape(top.filled.shape)
    return bool(numbers.any(axis=0).sum() > 1)


def _with_sheet(cells: Cells, title: str) -> Cells:
    return replace(cells, notes=tuple(f"Sheet '{title}': {note}" for note in cells.notes))
