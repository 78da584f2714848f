"""The sources joined by place and period. Sources that name the same column are stacked in it."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.studies.panel.grid import Grid, Origin
from urbanlab.studies.panel.places import Places
from urbanlab.studies.panel.reshaping import Block
from urbanlab.studies.panel.sources import Reading
from urbanlab.studies.panel.timeline import Timeline, is_period
from urbanlab.tables.place_names import match_places, near_matches, place_key

MOST_CELLS = 200_000_000


def join(readings: Sequence[Reading], places: Places, overlap: str | None) -> tuple[Grid, pd.DataFrame]:
    """Returns the grid, and the values that `overlap` set aside."""
    timeline = Timeline.of({each.name: each.periods for each in readings if each.periods})
    names = list(dict.fromkeys(name for each in readings for block in each.blocks for name in block.values))
    if not names:
        raise UserError(f"{listing(each.name for each in readings)}: no column beside the id and the time.")
    size = len(places.names) * len(timeline)
    if size * len(names) > MOST_CELLS:
        raise UserError(
            f"{len(places.names):,} places in {len(timeline):,} periods with {counted(len(names), 'column')} "
            f"are over the limit of {MOST_CELLS:,} cells. Choose columns, or give the sources a where."
        )
    sources = [reading.name for reading in readings]
    grid = Grid(pd.Index(places.names, dtype="str"), timeline, sources, np.zeros(size, bool))
    aside, timed = [], set()
    # A source that is joined by a column comes last, since another source gives that column.
    for reading in sorted(readings, key=lambda each: each.source.by is not None):
        for block in reading.blocks:
            cells, at = _cells(grid, reading, block, places)
            if reading.name in places.codes and block.time is not None:
                grid.present[cells] = True
            timed |= set(block.values if block.time is not None else ())
            rows = reading.table.frame.index.to_numpy()[block.values.index[at]]
            origin = Origin(np.full(size, -1, "int16"), np.full(size, -1, "int32"))
            origin.sources[cells], origin.rows[cells] = sources.index(reading.name), rows
            positions = np.full(size, -1)
            positions[cells] = at
            for name, column in block.values.items():
                values = pd.Series(column.array.take(positions, allow_fill=True))
                aside += _put(grid, name, values, origin, overlap, reading.name)
    _add_rows_without_time(grid, readings, places)
    grid.columns, grid.constants = {name: grid.columns[name] for name in names}, set(names) - timed
    columns = [*grid.keys(np.arange(0)), "column", "kept", "set_aside", "origin"]
    return grid, pd.concat(aside, ignore_index=True) if aside else pd.DataFrame(columns=columns)


def _add_rows_without_time(grid: Grid, readings: Sequence[Reading], places: Places) -> None:
    """Sources with no time set the panel's places if they come first. Later ones are only looked up."""
    present = grid.wide(grid.present)
    periods = present.any(axis=0) if present.any() else np.ones(len(grid.timeline), bool)
    own = (reading for reading in readings if reading.name in places.codes)
    for reading in takewhile(lambda each: not each.periods, own):
        present[list(places.codes[reading.name].values())] |= periods


def _cells(grid: Grid, reading: Reading, block: Block, places: Places) -> tuple[np.ndarray, np.ndarray]:
    """The cells that a block fills, and for each of them the position of its row in the block."""
    keys, periods = pd.DataFrame(index=range(len(block.values))), len(grid.timeline)
    everywhere = {}
    if reading.ids is not None:
        ids, names = reading.ids[block.values.index].factorize()
        if reading.source.by:
            numbers, everywhere["place"] = _areas(grid, reading, reading.source.by)
        else:
            numbers = places.codes[reading.name]
        keys["place"] = np.array([numbers[name] for name in names.tolist()])[ids]
    if block.time is not None:
        times, texts = block.time.factorize()
        keys["period"] = np.array([grid.timeline.codes[reading.name, text] for text in texts])[times]
    combined = pd.Index(keys.get("place", 0) * periods + keys.get("period", 0))
    if not combined.is_unique:
        raise _repeated(reading, block, combined)
    if keys.shape[1] == 2 and not everywhere:
        return combined.to_numpy(), np.arange(len(keys))
    place, period = np.divmod(np.arange(len(grid)), periods)
    cells = pd.DataFrame({"place": place, "period": period, "cell": np.arange(len(grid))} | everywhere)
    joined = cells.merge(keys.reset_index(names="at"), on=list(keys))
    return joined["cell"].to_numpy(), joined["at"].to_numpy()


def _areas(grid: Grid, reading: Reading, by: str) -> tuple[dict[str, int], np.ndarray]:
    """A number for each larger area that a source names, and the number of each cell's area, or -1."""
    assert reading.ids is not None
    column = grid.columns[grid.find(by, f"{reading.name}, by")]
    if column.dtype.kind == "f":
        column = column.map("{:.15g}".format, na_action="ignore")
    place = np.arange(len(grid)) // len(grid.timeline)
    column = column.groupby(place).ffill().groupby(place).bfill()
    renames = {place_key(old): new for old, new in reading.source.places.items()}
    firsts: dict[str, str] = {}
    usual = {
        name: firsts.setdefault(place_key(new := renames.get(place_key(name), name)), new)
        for name in reading.ids.unique()
    }
    numbers = {name: number for number, name in enumerate(firsts.values())}
    areas = column.dropna().unique().tolist()
    spelt = {place_key(area): area for area in areas}
    matches = match_places(spelt.values(), numbers)
    if not matches:
        raise UserError(
            f"{reading.name} has no place in common with the column '{by}'. "
            f"It has {listing(numbers, 3)}, and that column has {listing(areas, 3)}."
        )
    if lacking := [area for area in spelt.values() if area not in matches]:
        near = near_matches(lacking, numbers.keys() - matches.values())
        named = (f"{area} (perhaps {near[area][0]})" if area in near else area for area in lacking)
        grid.warnings.append(f"{reading.name} lacks these values of '{by}': {listing(named, 50)}.")
    of_area = {area: numbers.get(matches.get(spelt[place_key(area)], ""), -1) for area in areas}
    return {name: numbers[first] for name, first in usual.items()}, column.map(of_area).fillna(-1).to_numpy(
        int
    )


def _put(
    grid: Grid, name: str, values: pd.Series, origin: Origin, overlap: str | None, source: str
) -> list[pd.DataFrame]:
    if name not in grid.columns or grid.columns[name].isna().all():
        grid.columns[name], grid.origins[name] = values, origin
        return []
    if values.isna().all():
        return []
    held, earlier = grid.columns[name], grid.origins[name]

    def both(cell: int, other: int) -> str:
        return (
            f"{held[cell]} in {grid.origin(name, cell)}, but "
            f"{values[other]} in {source}, row {origin.rows[other]}"
        )

    if held.dtype != values.dtype:
        example = both(held.first_valid_index(), values.first_valid_index())
        raise UserError(f"The column '{name}' would mix text and numbers: it is {example}.")
    same = np.isclose(held, values, rtol=1e-9, atol=0) if held.dtype.kind == "f" else held == values
    differ = np.flatnonzero(held.notna() & values.notna() & ~same)
    if len(differ) and not overlap:
        raise UserError(
            f"{grid.label(differ[0])} is repeated: '{name}' is {both(differ[0], differ[0])} "
            f"({counted(len(differ), 'such cell')} in all). Check each source's time, or give the columns "
            "different names. For revised figures, write overlap: first or overlap: last."
        )
    new = (values.notna() if overlap == "last" else held.isna()).to_numpy()
    grid.columns[name] = values.where(new, held)
    grid.origins[name] = Origin(*(np.where(new, *pair) for pair in zip(origin, earlier, strict=True)))
    if not len(differ):
        return []
    lost, lost_origin = (held, earlier) if overlap == "last" else (values, origin)
    origins = [f"{grid.sources[lost_origin.sources[cell]]}, row {lost_origin.rows[cell]}" for cell in differ]
    kept = grid.columns[name][differ].array
    return [grid.keys(differ).assign(column=name, kept=kept, set_aside=lost[differ].array, origin=origins)]


def _repeated(reading: Reading, block: Block, keys: pd.Index) -> UserError:
    """Names the first place that is repeated, and the column that tells its rows apart."""
    repeats = keys.duplicated()
    at = np.flatnonzero(keys == keys[repeats][0])
    positions = block.values.index[at]
    rows = reading.table.frame.iloc[positions]
    period = "" if block.time is None else block.time.iloc[at[0]]
    what = f"the period {period} is repeated"
    if reading.ids is not None:
        what = f"the place '{reading.ids[positions[0]]}' is repeated{period and f' in {period}'}"
    also = reading.table.frame.index[block.values.index[repeats & (keys != keys[at[0]])]]
    more = f" So are others, in {counted(len(also), 'more row')}: {listing(also.unique())}." * bool(len(also))
    differing = [name for name in rows if rows[name].nunique(dropna=False) > 1]
    times = [
        name for name in differing if reading.table.labels(name).iloc[positions].dropna().map(is_period).all()
    ]
    own = {reading.table.find(name) for name in reading.source.id}
    texts = [name for name in differing if rows[name].dtype.kind != "f" and name not in own]
    spellings = {place_key(name): name for name in (() if reading.ids is None else reading.ids[positions])}
    if len(spellings) > 1:
        advice = f"The recipe's places make one place of {listing(spellings.values())}."
    elif block.time is None and times:
        advice = f"If the rows are periods, add time: {times[0]}"
    elif texts and reading.ids is None:
        advice = f"If the rows are places, add id: {texts[0]}"
    elif texts:
        advice = (
            f"The rows differ in '{texts[0]}'. If they are different places, write "
            f"id: [{texts[0]}, {', '.join(reading.source.id)}]. If they are different measures, name "
            f"'{texts[0]}' in pivot, or keep one with where."
        )
    else:
        advice = "Correct the file, use a column of codes as the id, or leave a row out with where."
    return UserError(f"{reading.name}, rows {listing(rows.index)}: {what}.{more} {advice}")
