"""What a recipe does to the joined values: correct, fill, deflate, derive and filter, in that order."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import counted, listing
from urbanlab.studies.panel.evaluation import Fault, Value
from urbanlab.studies.panel.expressions import Expression
from urbanlab.studies.panel.grid import Grid, GridEvaluation
from urbanlab.studies.panel.recipe import Correction, Deflation
from urbanlab.tables.place_names import match_places


def correct(grid: Grid, corrections: Iterable[Correction]) -> pd.DataFrame:
    """Returns each cell that was changed."""
    changes = []
    for correction in corrections:
        if not (found := match_places([correction.id], grid.places)):
            raise unknown("place", correction.id, grid.places, correction.where)
        cells = grid.wide(np.arange(len(grid)))[grid.places.get_loc(found[correction.id])]
        if correction.time:
            cells = cells[[grid.timeline.find(correction.time, correction.where)]]
            grid.present[cells] = True
        for name, entry in correction.values.items():
            column = grid.columns[name := grid.find(name, correction.where)].copy()
            shown = cells[grid.present[cells]]
            emptied = not entry or entry.text() == "missing"
            if len(shown) > 1 and not emptied and name not in grid.constants:
                raise UserError(f"{correction.where}: needs a time, since '{name}' changes over time.")
            new = np.nan if emptied else entry.number() if column.dtype.kind == "f" else entry.text()
            origins = [grid.origin(name, cell) for cell in shown]
            changes.append(
                grid.keys(shown).assign(column=name, was=column[shown].array, now=new, origin=origins)
            )
            column.iloc[cells] = new
            grid.columns[name] = column
    columns = [*grid.keys(np.arange(0)), "column", "was", "now", "origin"]
    return pd.concat(changes, ignore_index=True) if changes else pd.DataFrame(columns=columns)


def fill(grid: Grid, methods: str | Mapping[str, str], where: str) -> dict[str, tuple[str, np.ndarray]]:
    """Fill gaps from a place's own series. Returns each column's method and the cells that it filled."""
    if isinstance(methods, str):
        methods = dict.fromkeys(grid.columns, methods)
    if not grid.timeline.timed and set(methods.values()) - {"zero"}:
        grid.warnings.append(f"{where}: nothing is filled, since no source has a time.")
    in_use = np.tile(grid.wide(grid.present).any(axis=0), len(grid.places))
    filled = {}
    for name, method in methods.items():
        column = grid.columns[name := grid.find(name, where)]
        new = _filled(grid, column, method)
        gaps = column.isna() & new.notna() & (grid.present if method == "zero" else in_use)
        if method == "geometric":
            stuck = in_use & new.isna() & _filled(grid, column, "interpolate").notna()
            problem = f"{counted(stuck.sum(), 'gap')} in '{name}' beside a value of 0 or less"
            grid.warnings += [f"{where}: {problem} could not be filled."] * bool(stuck.any())
        grid.columns[name], filled[name] = column.mask(gaps, new), (method, gaps.to_numpy())
    # A gap in a series of the whole country, or of a province, is no reason to give a place a new row.
    for name, (_, gaps) in filled.items():
        source = grid.wide(grid.present & grid.columns[name].notna().to_numpy() & ~gaps)
        inside = (
            np.maximum.accumulate(source, axis=1) & np.maximum.accumulate(source[:, ::-1], axis=1)[:, ::-1]
        )
        grid.present |= gaps & inside.ravel()
    return filled


def _filled(grid: Grid, column: pd.Series, method: str) -> pd.Series:
    numeric = column.dtype.kind == "f"
    if method == "zero":
        return column.fillna(0) if numeric else column
    known = pd.DataFrame(grid.wide(np.where(column.notna(), np.arange(len(grid)), np.nan)))
    before, after = (
        np.nan_to_num(side.to_numpy().ravel(), nan=-1).astype(int)
        for side in (known.ffill(axis=1), known.bfill(axis=1))
    )
    first, last = (column.reindex(cells).reset_index(drop=True) for cells in (before, after))
    if method == "carry":
        return first
    if not numeric or column.dropna().isin([0, 1]).all():
        return first.where(first == last)
    time = np.tile(grid.timeline.positions, len(grid.places))
    share = pd.Series(time - time[before]) / (time[after] - time[before])
    if method == "geometric":
        return (first * (last / first).where((first > 0) & (last > 0)) ** share).where(last > 0)
    return first + share * (last - first)


def deflate(grid: Grid, deflation: Deflation) -> None:
    """Add columns in the prices of the base period: value × index in the base period / index."""
    where, base = deflation.where, grid.timeline.find(deflation.base, deflation.where)
    index = grid.columns[name := grid.numbers(deflation.index, where)]
    if len(wrong := np.flatnonzero(index <= 0)):
        cause = "division by zero" if index[wrong[0]] == 0 else "a price index is above 0"
        raise UserError(
            f"{where}: {cause}: '{name}' is {index[wrong[0]]:g} for {grid.label(wrong[0])} "
            f"({grid.origin(name, wrong[0])}). If it is a rate of inflation, the index is 100 plus that rate."
        )
    if deflation.chained is None and _may_be_chained(grid.wide(index)):
        raise UserError(
            f"{where}: '{name}' stays near 100, so it may be an index on the period "
            "before = 100. If so, add chained: true. If it is a price level, add chained: false."
        )
    in_base = index.to_numpy()[grid.in_periods(np.full(len(grid.timeline), base))]
    level = grid.chained(index, base, where) if deflation.chained else index / in_base
    if not level[grid.present].notna().any():
        raise UserError(f"{where}: '{name}' has no value in {deflation.base}. Choose another base.")
    cells = np.arange(len(grid))
    for new, old in deflation.columns.items():
        nominal = grid.columns[old := grid.numbers(old, where)]
        grid.add(new, Value(nominal / level, ((old, cells), (name, cells))), where)
        if len(lost := np.flatnonzero(grid.present & nominal.notna() & level.isna())):
            grid.warnings.append(
                f"'{new}' is empty in {counted(len(lost), 'row')} where '{name}' is missing: "
                f"{listing(map(grid.label, lost.tolist()), 3)}."
            )


def _may_be_chained(index: np.ndarray) -> bool:
    """A price level passes through 100 as it rises. An index that only hovers near 100 may be no level."""
    typical = pd.DataFrame(index).median().dropna()
    rises_through = typical.min() <= 100 and typical.is_monotonic_increasing
    return bool(len(typical) > 1 and typical.between(90, 130).all() and not rises_through)


def derive(grid: Grid, formulas: Mapping[str, Expression]) -> list[Fault]:
    """Add each formula's column, in order. Returns the faults, which `keep` raises."""
    faults = []
    for name, expression in formulas.items():
        evaluation = GridEvaluation(expression, grid)
        grid.add(name, evaluation.run(), expression.where)
        faults += evaluation.faults
    return faults


def keep(grid: Grid, condition: Expression | None, faults: list[Fault]) -> tuple[np.ndarray, list[str]]:
    """The cells that the panel keeps as rows, and a note on the others. A fault in any of them is raised."""
    truth = pd.Series(True, range(len(grid)), dtype="boolean")
    if condition:
        evaluation = GridEvaluation(condition, grid)
        truth, faults = evaluation.condition(), faults + evaluation.faults
    for fault in faults:
        if len(cells := np.flatnonzero(fault.rows & grid.present & truth.fillna(True))):
            raise _explained(grid, fault, cells)
    kept = grid.present & truth.fillna(False).to_numpy(bool)
    if not condition:
        return kept, []
    rows, unsure = int(grid.present.sum()), int((grid.present & truth.isna()).sum())
    if not kept.any():
        raise UserError(f"{condition.where}: {condition.text} keeps none of the {counted(rows, 'row')}.")
    cause = f" In {unsure:,} of the others, a value that it needs is missing." * bool(unsure)
    return kept, [f"where: {condition.text} keeps {kept.sum():,} of {counted(rows, 'row')}.{cause}"]


def _explained(grid: Grid, fault: Fault, cells: np.ndarray) -> UserError:
    cell = cells[0]
    used = {(name, rows[cell]): None for name, rows in fault.culprit.uses if name in grid.columns}
    values = "; ".join(
        f"{name} is {grid.columns[name][at]:{'g' * (grid.columns[name].dtype.kind == 'f')}} "
        + (f"in {origin}" if (origin := grid.origin(name, at)) else "as filled or corrected")
        for name, at in used
        if at >= 0
    )
    others = listing(map(grid.label, cells[1:]), 3)
    more = f" It happens in {counted(len(cells) - 1, 'more row')}: {others}." if others else ""
    return UserError(
        f"{fault.expression.where}: {fault.cause}, for {grid.label(cell)}{values and f' ({values})'}.{more} "
        "Leave such rows out with where, or leave the cell empty, as in a / b if b > 0 else missing."
    )
