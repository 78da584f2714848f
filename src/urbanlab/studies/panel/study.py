"""A panel built from a recipe, with the account of how."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.core.wording import counted, listing
from urbanlab.studies.panel import editing
from urbanlab.studies.panel.grid import Grid
from urbanlab.studies.panel.joining import join
from urbanlab.studies.panel.namesakes import check_namesakes
from urbanlab.studies.panel.places import Places
from urbanlab.studies.panel.recipe import Recipe
from urbanlab.studies.panel.series import plain
from urbanlab.studies.panel.sources import Reading, read_source
from urbanlab.studies.panel.suspects import find_suspects


@dataclass(frozen=True)
class Panel:
    frame: pd.DataFrame
    """`id`, `time` if any source has one, and the recipe's columns."""
    columns: pd.DataFrame
    """Where each column comes from: a table's header, or a formula."""
    coverage: pd.DataFrame
    """For each column and period, how many `places` have a value, and how many of those were `filled`."""
    unmatched: pd.DataFrame
    respelled: pd.DataFrame
    filled: pd.DataFrame
    corrected: pd.DataFrame
    overlaps: pd.DataFrame
    suspects: pd.DataFrame
    constants: tuple[str, ...]
    """The columns that are the same in every period, since their sources have no time."""
    notes: tuple[str, ...]
    cautions: tuple[str, ...]
    """Parts of the recipe that did not do all that they ask."""
    reading_notes: Mapping[str, Sequence[str]]
    recipe: Recipe

    @property
    def metrics(self) -> dict[str, int]:
        frame = self.frame
        return {
            "rows": len(frame),
            "places": frame["id"].nunique(),
            "periods": frame["time"].nunique() if "time" in frame else 1,
            "columns": self.coverage["column"].nunique(),
            "missing": int(frame.isna().to_numpy().sum()),
            "filled": len(self.filled),
            "unmatched": len(self.unmatched),
            "suspects": len(self.suspects),
        }

    @property
    def descriptives(self) -> pd.DataFrame:
        """The usual first table of a paper. The deviation is the sample's."""
        numbers = self.frame.drop(columns=["id", "time"], errors="ignore").select_dtypes("number")
        names = {"count": "N", "mean": "Mean", "std": "SD", "min": "Min", "median": "Median", "max": "Max"}
        table = pd.DataFrame({label: getattr(numbers, name)() for name, label in names.items()})
        return table.rename_axis("Variable").reset_index()

    @property
    def warnings(self) -> list[str]:
        """What a user should see even without the report."""
        lines = list(self.cautions)
        if len(self.unmatched):
            near = self.unmatched[self.unmatched["perhaps"] != ""]
            pairs = dict.fromkeys(
                " and ".join(sorted([name, others.split(", ")[0]]))
                for name, others in zip(near["id"], near["perhaps"], strict=True)
            )
            count, names = counted(len(self.unmatched), "place"), listing(self.unmatched["id"], 5)
            lines.append(f"{count} not matched in every source: {names}.")
            lines += [f"Perhaps one place, but not joined: {listing(pairs, 5)}."] * bool(pairs)
        for row in self.suspects.head(5).to_dict("records"):
            when = f" in {row['time']}" if "time" in row else ""
            what = "Change of unit?" if row["kind"] == "unit" else "Suspect:"
            lines.append(
                f"{what} '{row['column']}' of {row['id']}{when} is {plain(row['value'])}: {row['reason']} "
                f"({row['origin'] or 'from the recipe'})."
            )
        if len(self.suspects) > 5:
            lines.append(f"There are {len(self.suspects):,} suspect cells: all are in suspects.csv.")
        return lines


def build(recipe: Recipe) -> Panel:
    readings = [read_source(source) for source in recipe.sources]
    of_places = [each for each in readings if each.source.id and not each.source.by]
    places = Places(of_places, recipe.places)
    check_namesakes(of_places, places.codes, recipe.may_differ)
    grid, overlaps = join(readings, places, recipe.overlap)
    unmatched = places.unmatched(grid.wide(grid.present))
    corrected = editing.correct(grid, recipe.corrections)
    filled = editing.fill(grid, recipe.fill, f"{recipe.name}, fill")
    for deflation in recipe.deflate:
        editing.deflate(grid, deflation)
    kept, filtered = editing.keep(grid, recipe.where, editing.derive(grid, recipe.derive))
    stages = [*(reading.warnings for reading in readings), places.warnings, grid.warnings]
    stages.append(list(_never_together(grid, kept)))
    cells = np.flatnonzero(kept)
    values = {name: column.array[kept] for name, column in grid.columns.items()}
    gaps = {name: gaps for name, (_, gaps) in filled.items()}
    constants = tuple(name for name in grid.columns if name in grid.constants and len(grid.timeline) > 1)
    return Panel(
        frame=pd.DataFrame(dict(grid.keys(cells).items()) | values),
        columns=_columns(recipe, readings),
        coverage=_coverage(grid, kept, gaps),
        unmatched=unmatched,
        respelled=places.respelled(),
        filled=_filled(grid, kept, filled),
        corrected=corrected,
        overlaps=overlaps,
        suspects=find_suspects(grid, kept, gaps),
        constants=constants,
        notes=(*_remarks(grid, constants), *filtered),
        cautions=tuple(line for stage in stages for line in stage),
        reading_notes={reading.name: reading.table.describe() for reading in readings},
        recipe=recipe,
    )


def _remarks(grid: Grid, constants: Sequence[str]) -> Iterator[str]:
    if constants:
        yield f"The same in every period, since their sources have no time: {listing(constants)}."
    if len(rowless := grid.places[~grid.wide(grid.present).any(axis=1)]):
        yield f"No row, since no source with a time has them ({len(rowless):,}): {listing(rowless)}."


def _never_together(grid: Grid, kept: np.ndarray) -> Iterator[str]:
    """Columns that no study could use: those with no value, and those of different periods."""
    periods = {name: grid.wide(kept & column.notna()).any(axis=0) for name, column in grid.columns.items()}
    if empty := [name for name, filled in periods.items() if not filled.any()]:
        yield f"No row has a value for {listing(empty)}."
    first, *others = [name for name in periods if name not in empty] or [""]
    if apart := [name for name in others if not (periods[name] & periods[first]).any()]:
        yield (
            f"No period has both {first} and {listing(apart, 3)}. To use a source, such as a census, "
            "beside every period, leave out its time."
        )


def _columns(recipe: Recipe, readings: Sequence[Reading]) -> pd.DataFrame:
    rows = [
        (name, reading.name, header)
        for reading in readings
        for block in reading.blocks
        for name, header in block.headers.items()
    ]
    for each in recipe.deflate:
        rows += [
            (new, "deflate", f"{old} in prices of {each.base}, by {each.index}")
            for new, old in each.columns.items()
        ]
    rows += [(name, "derive", expression.text) for name, expression in recipe.derive.items()]
    table = pd.DataFrame(rows, columns=["column", "from", "header_or_formula"])
    return table.iloc[table["column"].factorize()[0].argsort(kind="stable")].reset_index(drop=True)


def _coverage(grid: Grid, kept: np.ndarray, filled: Mapping[str, np.ndarray]) -> pd.DataFrame:
    periods = np.flatnonzero(grid.wide(kept).any(axis=0))

    def counts(cells: np.ndarray) -> np.ndarray:
        return grid.wide(cells & kept).sum(axis=0)[periods]

    table = pd.DataFrame(
        {
            "column": np.repeat(list(grid.columns), len(periods)),
            "time": grid.timeline.labels[np.tile(periods, len(grid.columns))],
            "places": np.ravel([counts(column.notna().to_numpy()) for column in grid.columns.values()]),
            "filled": np.ravel([counts(filled.get(name, ~kept)) for name in grid.columns]),
        }
    )
    return table if grid.timeline.timed else table.drop(columns="time")


def _filled(grid: Grid, kept: np.ndarray, filled: Mapping[str, tuple[str, np.ndarray]]) -> pd.DataFrame:
    tables = [
        grid.keys(cells).assign(column=name, value=grid.columns[name].array[cells], method=method)
        for name, (method, gaps) in filled.items()
        if len(cells := np.flatnonzero(gaps & kept))
    ]
    columns = [*grid.keys(np.arange(0)), "column", "value", "method"]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
