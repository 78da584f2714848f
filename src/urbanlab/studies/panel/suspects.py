"""The cells of a panel that are probably wrong, each listed once. Nothing is ever changed."""

import warnings
from collections import defaultdict

import numpy as np
import pandas as pd

from urbanlab.studies.panel.grid import Grid
from urbanlab.studies.panel.relations import misfits
from urbanlab.studies.panel.series import Suspect, oddities, times

MANY_COLUMNS = 4
COLUMNS = ["column", "kind", "value", "expected", "reason", "origin"]


def find_suspects(grid: Grid, kept: np.ndarray, filled: dict[str, np.ndarray]) -> pd.DataFrame:
    """The suspect cells, worst first. A computed cell is listed only if none that went into it is."""
    marked: dict[str, np.ndarray] = {}
    found: list[tuple[str, Suspect]] = []
    out_of_line = _out_of_line(grid, filled)
    for name, column in grid.columns.items():
        if column.dtype.kind != "f":
            continue
        values = grid.wide(column.where(grid.present & ~filled.get(name, np.False_)))
        shown, mark = kept, filled.get(name, np.zeros(len(grid), bool)).copy()
        if name in grid.constants:
            shown = (grid.wide(kept).cumsum(axis=1) == 1).ravel() & kept
            values = pd.DataFrame(values).bfill(axis=1).to_numpy()[:, :1]
        for used, cells in grid.uses.get(name, ()):
            mark |= marked.get(used, np.zeros(len(grid), bool))[cells] & (cells >= 0)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            suspects = list(oddities(values, grid.timeline.labels, name in grid.uses))
        listed = {suspect.cell for suspect in suspects}
        for suspect in (*suspects, *(each for each in out_of_line[name] if each.cell not in listed)):
            cell, (place, period) = suspect.cell, divmod(suspect.cell, values.shape[1])
            if name in grid.constants:
                cell = place * len(grid.timeline) + grid.wide(shown)[place].argmax()
            whole = suspect.kind == "unit"
            if (grid.wide(kept)[:, period].any() if whole else shown[cell]) and not mark[cell]:
                found.append((name, suspect._replace(cell=cell)))
            if name in grid.constants:
                grid.wide(mark)[place] = True
            else:
                grid.wide(mark)[slice(None) if whole else place, period] = True
        marked[name] = mark
    return _table(grid, found)


def _out_of_line(grid: Grid, filled: dict[str, np.ndarray]) -> dict[str, list[Suspect]]:
    """Cells of the columns that have too few periods to show a spike, judged by the rest of their row."""
    wide = {
        name: grid.wide(grid.columns[name].where(grid.present & ~filled.get(name, np.False_)))
        for name in grid.origins
        if grid.columns[name].dtype.kind == "f"
    }
    periods = {name: np.flatnonzero(~np.isnan(values).all(axis=0)).tolist() for name, values in wide.items()}
    judged = {name: each[:1] if name in grid.constants else each for name, each in periods.items()}
    judged = {name: each for name, each in judged.items() if len(each) < 3}
    found = defaultdict(list)
    for period in sorted({period for each in judged.values() for period in each}):
        amounts = pd.DataFrame({name: values[:, period] for name, values in wide.items()})
        for name, place, expected, peers in misfits(amounts):
            if period in judged.get(name, ()):
                ratio = times(np.log(amounts[name][place] / expected))
                cell = place if name in grid.constants else place * len(grid.timeline) + period
                found[name].append(
                    Suspect(cell, "misfit", expected, f"{ratio} what {' and '.join(peers)} imply")
                )
    return found


def _table(grid: Grid, found: list[tuple[str, Suspect]]) -> pd.DataFrame:
    arrays = {name: grid.columns[name].to_numpy() for name, _ in dict(found).items()}
    rows = [
        (name, kind, arrays[name][cell], expected, reason, grid.origin(name, cell))
        for name, (cell, kind, expected, reason) in found
    ]
    keys = grid.keys(np.array([suspect.cell for _, suspect in found], int))
    table = pd.concat([keys, pd.DataFrame(rows, columns=COLUMNS)], axis=1).astype(
        {"value": float, "expected": float, "reason": object}
    )
    with np.errstate(all="ignore"):
        size = np.log((table["value"] / table["expected"]).abs()).abs().replace(np.inf, 0).fillna(0)
    small = (table["kind"] == "outlier") & (table["value"].abs() < table["expected"].abs())
    small |= table["kind"] == "misfit"
    table = table.iloc[np.lexsort([-size, small, table["kind"] != "unit"])]
    # A place that is tiny or huge in many columns is one finding, and probably true.
    outliers = table[table["kind"] == "outlier"]
    groups = outliers.groupby([*keys, outliers["value"] > outliers["expected"]])
    counts, first = groups["column"].transform("size"), groups.cumcount() == 0
    alike = table.loc[counts.index[(counts >= MANY_COLUMNS) & first]].assign(kind="place")
    alike["reason"] += [f"; it stands out so in {count} columns" for count in counts[alike.index]]
    return pd.concat([table.drop(counts.index[counts >= MANY_COLUMNS]), alike], ignore_index=True)
