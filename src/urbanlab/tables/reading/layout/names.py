"""One name for each column, and its year, from the rows of a header."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.layout.header import Header
from urbanlab.tables.reading.layout.vocabulary import are_units, year_in
from urbanlab.tables.reading.text import tidy_names

# B01003_001E, but not the V1 of a program that found no header.
_CODE = re.compile(r"(?![VXF]\d+$)(?=.*\d)[A-Z][A-Z\d_.]+")


@dataclass(frozen=True)
class Names:
    names: list[str]  # empty for a column that has none
    years: list[str | None]  # where years and indicators are crossed
    unused: list[int]  # the header's rows that gave no name


def name_columns(grid: Grid, header: Header, stated: bool) -> Names:
    """Names come from the one row that tells every column apart, or else from all the rows together."""
    width = len(grid.columns)
    no_years: list[str | None] = [None] * width
    levels = {row: tidy_names(grid.cells(row)) for row in header.rows}
    if not levels:
        return Names([f"column {at + 1}" * grid.filled[at].any().item() for at in range(width)], no_years, [])
    *upper, lowest = levels.values()
    if upper and header.numeric.any() and not any(compress(lowest, header.numeric)):
        # A last row that names only the columns of places completes the row above it.
        upper[-1][:] = [below or above for above, below in zip(upper[-1], lowest, strict=True)]
        levels.popitem()
    if len(levels) == 1:
        return Names(levels[header.rows[0]], no_years, [])

    used = grid.filled[:, header.end :].any(axis=1) | grid.filled[:, header.rows[-1]]
    corner = int(used.argmax())
    after_corner = np.arange(width) > corner
    used &= grid.filled[:, header.rows].any(axis=1) | header.numeric | ~after_corner
    units = _unit_rows(levels, header.numeric & after_corner)
    named = {row: level for row, level in levels.items() if row not in units}
    with_years = [row for row, level in named.items() if _holds_years(level, header.numeric)]
    if with_years and len(named) > 1 and (crossed := _crossed(grid, named, with_years[0], used)):
        return Names(*crossed, unused=units)

    whole = [row for row, level in named.items() if _names_all(level, used)]
    whole = [row for row in whole if named[row][corner]] or whole
    if len(whole) > 1 and not stated and not _explains(*(named[row] for row in whole[:2])):
        raise UserError(
            f"{grid.name}: {grid.list_rows(whole)} could each hold the column names. "
            "Choose with the option header."
        )
    if whole:
        names = list(named[whole[0]])
        names[corner] = names[corner] or next(
            (level[corner] for level in named.values() if level[corner]), ""
        )
        return Names(names, no_years, [row for row in levels if row != whole[0]])
    names = _joined(grid, named, no_years)
    if _names_all(names, used):
        return Names(names, no_years, units)
    return Names(_joined(grid, levels, no_years), no_years, [])


def _unit_rows(levels: dict[int, list[str]], numeric: np.ndarray) -> list[int]:
    """Rows of units lie under a row that already names the number columns, if only by their year."""
    found = []
    covered = np.zeros(len(numeric), bool)
    for row, level in levels.items():
        words = list(filter(None, compress(level, numeric)))
        if covered[numeric].all() and are_units(words) and not _repeats_years(levels, row):
            found.append(row)
        covered |= np.array([bool(name) for name in level])
    return found


def _repeats_years(levels: dict[int, list[str]], row: int) -> bool:
    """Under nothing but repeated years, even `persons` is an indicator's name."""
    above = [level for at, level in levels.items() if at < row]
    return len(above) == 1 and any(count > 1 and year_in(name) for name, count in Counter(above[0]).items())


def _holds_years(level: list[str], numeric: np.ndarray) -> bool:
    names = list(filter(None, compress(level, numeric)))
    years = sum(map(bool, map(year_in, names)))
    return years > 1 or (years == 1 and len(names) <= 2) or sum(map(bool, map(year_in, level))) > 1


def _names_all(level: list[str], used: np.ndarray) -> bool:
    """Whether each column has a name of its own. The first may go without."""
    names = list(compress(level, used))
    return all(names[1:]) and len(set(names)) == len(names)


def _explains(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row only translates the upper, spells out its codes, or tags it as HXL does."""
    upper, lower = list(filter(None, upper)), list(filter(None, lower))
    spells_out = all(map(_CODE.fullmatch, upper[-2:])) and all(re.search("[ !]", name) for name in lower[-2:])
    translates = not "".join(upper).isascii() and "".join(lower).isascii()
    return spells_out or translates or all(name.startswith("#") for name in lower)


def _spread(grid: Grid, row: int, level: list[str]) -> list[str]:
    """A row of group names, with each name repeated over the columns that it heads."""
    spread = list(level)
    merged = {column: width for (at, column), width in grid.spans.items() if at == grid.rows[row]}
    for column, width in merged.items():
        reach = len(spread[column : column + width])
        spread[column : column + width] = [level[column]] * reach
    if not merged:
        for column in range(1, len(spread)):
            spread[column] = spread[column] or spread[column - 1]
    return spread


def _joined(grid: Grid, levels: dict[int, list[str]], years: list[str | None]) -> list[str]:
    """Each column's lowest name, led by the groups above it where that alone would be ambiguous."""
    spread = [level if row == max(levels) else _spread(grid, row, level) for row, level in levels.items()]
    parts = [
        list(dict.fromkeys(name for name in column if name and not (year and year_in(name))))
        for year, *column in zip(years, *spread, strict=True)
    ]
    last = [column[-1] if column else "" for column in parts]
    counts = Counter(zip(last, years, strict=True))
    repeated = {name for (name, _), count in counts.items() if count > 1}
    unclear = repeated | {name for name in last if are_units([name])}
    return [" ".join(column) if name in unclear else name for name, column in zip(last, parts, strict=True)]


def _crossed(
    grid: Grid, levels: dict[int, list[str]], year_row: int, used: np.ndarray
) -> tuple[list[str], list[str | None]] | None:
    """Names and years, if one row of the header gives years and the others give indicators."""
    level = levels[year_row]
    level = level if year_row == max(levels) else _spread(grid, year_row, level)
    years = [year_in(name) if is_used else None for name, is_used in zip(level, used, strict=True)]
    names = _joined(grid, levels, years)
    dated = {name for name, year in zip(names, years, strict=True) if year}
    if "" in dated or (year_row == max(levels) and dated == {levels[min(levels)][used.argmax()]}):
        return None
    for name, year, is_used in zip(names, years, used, strict=True):
        if is_used and not year and name in dated:
            raise UserError(
                f"{grid.name}, row {grid.rows[year_row]}: a column '{name}' has no year above it. "
                "Put each year over its first column, or merge it over all of them."
            )
    return names, years
