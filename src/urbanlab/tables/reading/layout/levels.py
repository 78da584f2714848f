"""One name for each column, and its year, from a header of one or several rows."""

from collections import Counter
from itertools import compress

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.tables.reading.grid import Grid, Line, first_cell
from urbanlab.tables.reading.layout.header import Top
from urbanlab.tables.reading.text import tidy_name
from urbanlab.tables.reading.vocabulary import are_units, says, year_in


def name_columns(grid: Grid, top: Top, header: range, stated: bool) -> tuple[Line, Line, list[int]]:
    """Names, years where they cross the names, and the rows of the header that gave no name."""
    no_years, numeric = [""] * len(grid.columns), top.numeric_below(header.stop - 1)
    if not header:
        return [f"column {n + 1}" * bool(c.filled.any()) for n, c in enumerate(grid.columns)], no_years, []
    levels: dict[int, Line] = {}
    for row in header:
        level = list(map(tidy_name, top.lines[row]))
        above = levels[max(levels)] if levels else []
        above[:] = [
            level[at].lstrip("# ") if says(name, "of_which") else name for at, name in enumerate(above)
        ]
        if above and numeric.any() and not any(compress(level, numeric)):  # it names only the places
            above[:] = [lower or upper for upper, lower in zip(above, level, strict=True)]
        elif level not in levels.values() and not (levels and top.numbers_columns(row)):
            levels[row] = level
    used = top.filled[header.stop - 1 :].any(axis=0)
    corner = int(used.argmax())
    used &= top.filled[header].any(axis=0) | numeric | (np.arange(len(used)) == corner)
    named = _without_units(levels, numeric & (np.arange(len(used)) > corner))

    def found(names: Line, years: Line, rows: list[int]) -> tuple[Line, Line, list[int]]:
        names[corner] = names[corner] or first_cell([level[corner] for level in named.values()])
        return names, years, [r for r in header if r not in rows and top.lines[r] != top.lines[r - 1]]

    if len(levels) == 1:
        return found(levels[header.start], no_years, [header.start])
    dated = [row for row, level in named.items() if _holds_years(level, numeric)]
    if dated and len(named) > 1:
        level = named[dated[0]] if dated[0] == max(named) else _spread(grid, dated[0], named[dated[0]])
        years = [year_in(name) if is_used else "" for name, is_used in zip(level, used, strict=True)]
        names = _joined(grid, named, years)
        crossed = set(compress(names, years))
        # Under a single label, such as Year or Population, the years themselves are the names.
        if "" not in crossed and not (dated[0] == max(named) and len(crossed) == 1 < sum(map(bool, years))):
            if lost := crossed.intersection(compress(names, used & ~np.array(years, bool))):
                raise UserError(
                    f"{grid.name}, row {grid.rows[dated[0]]}: a column '{min(lost)}' has no year above it. "
                    "Put each year over its first column, or merge it over all of them."
                )
            return found(names, years, list(named))

    whole = [row for row, level in named.items() if _names_all(level, used)]
    whole = [row for row in whole if named[row][corner]] or whole
    if len(whole) > 1 and not stated and not _explains(named[whole[0]], named[whole[1]]):
        rows = grid.listed(whole)
        raise UserError(f"{grid.name}: {rows} could each hold the names. Choose with the option header.")
    if whole:
        return found(list(named[whole[0]]), no_years, whole[:1])
    if _names_all(names := _joined(grid, named, no_years), used):
        return found(names, no_years, list(named))
    return found(_joined(grid, levels, no_years), no_years, list(levels))


def _without_units(levels: dict[int, Line], numeric: np.ndarray) -> dict[int, Line]:
    """A unit lies under a name: in brackets, or in a row of units. Under bare years, `persons` is a name."""
    named: dict[int, Line] = {}
    for row, level in levels.items():
        covered = np.array([[""] * len(level), *named.values()], bool).sum(axis=0) > 0
        above = Counter(name for upper in named.values() for name in upper if year_in(name))
        under_years = len(named) == 1 and max(above.values(), default=0) > 1
        words = list(filter(None, compress(level, numeric)))
        if under_years or not (covered[numeric].all() and are_units(words)):
            cells = zip(level, covered & (not under_years), strict=True)
            named[row] = ["" if below and says(name, "bracketed") else name for name, below in cells]
    return named


def _holds_years(level: Line, numeric: np.ndarray) -> bool:
    names = list(filter(None, compress(level, numeric)))
    return sum(map(bool, map(year_in, level))) > 1 or (len(names) <= 2 and any(map(year_in, names)))


def _names_all(level: Line, used: np.ndarray) -> bool:
    """Whether each column has a name of its own. The first may go without."""
    names = list(compress(level, used))
    return all(names[1:]) and len(set(names)) == len(names)


def _explains(upper: Line, lower: Line) -> bool:
    """Whether the lower row only translates the upper, spells out its codes, or tags it as HXL does."""
    spells_out = all(says(name, "variable_code") for name in list(filter(None, upper))[-2:])
    translates = not "".join(upper).isascii() and "".join(lower).isascii()
    return spells_out or translates or all(name.startswith("#") for name in filter(None, lower))


def _spread(grid: Grid, row: int, level: Line) -> Line:
    """A row of group names, each repeated as far as it is merged, or else up to the next."""
    spread = list(level)
    merged = {column: width for (at, column), width in grid.spans.items() if at == grid.rows[row]}
    for column in range(1, len(spread)):
        if not merged or any(start < column < start + width for start, width in merged.items()):
            spread[column] = spread[column] or spread[column - 1]
    return spread


def _joined(grid: Grid, levels: dict[int, Line], years: Line) -> Line:
    """Each column's lowest name, led by the groups above it where that alone would be ambiguous."""
    spread = [level if row == max(levels) else _spread(grid, row, level) for row, level in levels.items()]
    parts = [
        list(dict.fromkeys(name.lstrip("# ") for name in column if name and not (year and year_in(name))))
        for year, *column in zip(years, *spread, strict=True)
    ]
    last = [column[-1] if column else "" for column in parts]
    # Spacing differs from cell to cell in one yearbook.
    counts = Counter(("".join(name.split()), year) for name, year in zip(last, years, strict=True))
    unclear = {name for (name, _), count in counts.items() if count > 1}
    return [
        " ".join(column) if "".join(name.split()) in unclear or are_units([name]) else name
        for name, column in zip(last, parts, strict=True)
    ]
