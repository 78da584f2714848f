"""Which sheets of a file make the table."""

import re
from dataclasses import replace
from functools import reduce

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.tables.reading.grid import Columns, Grid, Sheets, first_cell
from urbanlab.tables.reading.layout.header import Top
from urbanlab.tables.reading.layout.tidy import stack, tidy
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.reading.text import name_key
from urbanlab.tables.reading.vocabulary import says


def gather(sheets: Sheets, name: str, options: ReadOptions) -> Columns:
    """The sheet that the user names; else those named by year; else the one table, with its continuations."""
    titles = [title for title in sheets.grids if title not in sheets.hidden]
    if options.sheet is not None:
        titles = [named_sheet(list(sheets.grids), options.sheet, name)]
    if not (grids := {title: grid for title in titles if len(grid := sheets.grids[title]())}):
        raise UserError(f"{name} is empty{f' on {listing(titles)}' * (len(sheets.grids) > 1)}.")
    if years := _years(list(grids)):
        parts = _noted_once({year: tidy(grids[title], options) for year, title in years.items()}, years)
        chosen, columns = list(years.values()), stack(parts, name)
    else:
        chosen = [title for title, grid in grids.items() if len(grids) == 1 or _holds_table(grid)]
        if not chosen or not all(_is_continued(title, grids[title]) for title in chosen[1:]):
            raise UserError(f"{name} has several sheets: {listing(chosen or grids)}. Set the option sheet.")
        columns = tidy(reduce(Grid.above, map(grids.__getitem__, chosen)), options)
    others = [
        title for title in (*grids, *sorted(sheets.hidden)) if title not in chosen and not options.sheet
    ]
    notes = [f"Sheet{'s' * (len(others) > 1)} not read: {listing(others)}."] * bool(others)
    if len(chosen) > 1 and not years:
        notes.append(f"Read as one sheet, with the rows numbered on: {listing(chosen)}.")
    return replace(columns, notes=(*notes, *columns.notes))


def named_sheet(titles: list[str], wanted: str | int, name: str) -> str:
    choices = {str(at + 1): title for at, title in enumerate(titles)} | {name_key(t): t for t in titles}
    if name_key(str(wanted)) not in choices:
        raise unknown("sheet", wanted, titles, where=name)
    return choices[name_key(str(wanted))]


def _years(titles: list[str]) -> dict[str, str]:
    """Sheets by year, if two or more have names that differ in nothing else."""
    found = [match for title in titles if (match := re.fullmatch(r"(\D*)((?:1[89]|2[01])\d\d)(\D*)", title))]
    wordings = {(name_key(match[1]), name_key(match[3]).removesuffix("年")) for match in found}
    years = {match[2]: match[0] for match in found}
    return years if len(years) == len(found) > 1 and len(wordings) == 1 else {}


def _holds_table(grid: Grid) -> bool:
    """Unlike a cover or a page of notes, a table has numbers beside other cells on several rows."""
    top = Top(grid.lines(range(min(len(grid), 60))))
    return bool((top.number.any(axis=1) & (top.count > 1)).sum() > 1)


def _is_continued(title: str, grid: Grid) -> bool:
    return any(says(text, "continued") for text in (title, *map(first_cell, grid.lines(range(2)))))


def _noted_once(parts: dict[str, Columns], titles: dict[str, str]) -> dict[str, Columns]:
    """Each note names its sheet. One that other sheets repeat, but for their year, names those too."""
    alike: dict[str, list[tuple[str, str]]] = {}
    for year, part in parts.items():
        for note in part.notes:
            alike.setdefault(note.replace(year, ""), []).append((year, note))
    notes: dict[str, list[str]] = {year: [] for year in parts}
    for (year, note), *others in alike.values():
        likewise = f" Likewise on {listing([titles[other] for other, _ in others])}." if others else ""
        notes[year].append(f"Sheet '{titles[year]}': {note}{likewise}")
    return {year: replace(part, notes=tuple(notes[year])) for year, part in parts.items()}
