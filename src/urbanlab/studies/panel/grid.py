"""Every place in every period, with where each value came from."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.studies.panel.evaluation import Evaluation, Value
from urbanlab.studies.panel.expressions import Expression
from urbanlab.studies.panel.recipe import KEYS
from urbanlab.studies.panel.timeline import Timeline
from urbanlab.tables.reading.text import name_key


class Origin(NamedTuple):
    """For each cell of a column, its source's number and its row there. Both are -1 where it has none."""

    sources: np.ndarray
    rows: np.ndarray


@dataclass
class Grid:
    """Columns with a cell for each place and period: all periods of the first place, then of the next."""

    places: pd.Index
    timeline: Timeline
    sources: list[str]
    present: np.ndarray
    """The cells that are rows of the panel."""
    columns: dict[str, pd.Series] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    uses: dict[str, tuple[tuple[str, np.ndarray], ...]] = field(default_factory=dict)
    """For a column that was computed, what went into it."""
    constants: set[str] = field(default_factory=set)
    """The columns of sources that have no time."""
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.present)

    def wide(self, cells: pd.Series | np.ndarray) -> np.ndarray:
        """A row for each place and a column for each period."""
        return np.asarray(cells).reshape(len(self.places), len(self.timeline))

    def keys(self, cells: np.ndarray) -> pd.DataFrame:
        place, period = np.divmod(cells, len(self.timeline))
        keys = pd.DataFrame({"id": self.places[place], "time": self.timeline.labels[period]})
        return keys if self.timeline.timed else keys[["id"]]

    def label(self, cell: int) -> str:
        return " in ".join(map(str, self.keys(np.array([cell])).astype(str).iloc[0]))

    def find(self, name: str, where: str) -> str:
        alike = [column for column in self.columns if name_key(column) == name_key(name)]
        if name in self.columns or len(alike) == 1:
            return name if name in self.columns else alike[0]
        raise unknown("column", name, [*KEYS[: 1 + self.timeline.timed], *self.columns], where)

    def numbers(self, name: str, where: str) -> str:
        if self.columns[name := self.find(name, where)].dtype.kind != "f":
            raise UserError(f"{where}: the column '{name}' holds text, not numbers.")
        return name

    def add(self, name: str, value: Value, where: str) -> None:
        if name in self.columns or name in KEYS:
            raise UserError(f"{where}: there is already a column '{name}'. Give the new one another name.")
        self.columns[name] = value.data
        self.uses[name] = tuple((column, cells) for column, cells in value.uses if column in self.columns)

    def origin(self, column: str, cell: int) -> str:
        """Such as `gdp.xls, row 12`. A computed cell comes from the cells that went into it."""
        found: dict[str, None] = {}
        waiting = {(column, cell): None}
        while waiting:
            (name, at), _ = waiting.popitem()
            waiting |= {(used, cells[at]): None for used, cells in self.uses.get(name, ()) if cells[at] >= 0}
            if name in self.origins and (source := self.origins[name].sources[at]) >= 0:
                found[f"{self.sources[source]}, row {self.origins[name].rows[at]}"] = None
        return "; ".join(reversed(found))

    def shifted(self, steps: int) -> np.ndarray:
        """The cell that many steps earlier, or -1. A step is the unit of which all gaps are multiples."""
        positions = self.timeline.positions.round(6)
        gaps = np.diff(positions[self.wide(self.present).any(axis=0)])
        step = np.gcd.reduce((gaps * 1e6).round().astype(int)) / 1e6 or 1
        return self.in_periods(pd.Index(positions).get_indexer((positions - steps * step).round(6)))

    def in_periods(self, periods: np.ndarray) -> np.ndarray:
        """For each cell, the cell of the same place in the period that `periods` gives for its own."""
        cells = np.arange(len(self.places))[:, None] * len(self.timeline) + periods
        return np.where(periods < 0, -1, cells).ravel()

    def chained(self, index: pd.Series, base: int, where: str) -> pd.Series:
        """A level that is 1 in the period `base`, from an index on the period before = 100."""
        if not 50 < index.median() < 200:
            raise UserError(
                f"{where}: a chained index is near 100, but this one's median is {index.median():g}."
            )
        before = self.shifted(1)[: len(self.timeline)]
        rates, levels = self.wide(index.where(index > 0)) / 100, np.full(self.wide(index).shape, np.nan)
        levels[:, base] = 1
        for period in range(base + 1, len(before)):
            if before[period] >= 0:
                levels[:, period] = levels[:, before[period]] * rates[:, period]
        period = base
        while before[period] >= 0:
            levels[:, before[period]] = levels[:, period] / rates[:, period]
            period = before[period]
        return pd.Series(levels.ravel())


class GridEvaluation(Evaluation):
    """Adds `id`, `time`, `year` and the functions that follow a place through time."""

    def __init__(self, expression: Expression, grid: Grid) -> None:
        super().__init__(expression, len(grid), self._column, grid.warnings)
        self.grid = grid

    def _column(self, name: str) -> pd.Series:
        if name in KEYS[: 1 + self.grid.timeline.timed]:
            column = self.grid.keys(np.arange(self.size))[name]
            return column.astype(float) if column.dtype.kind == "i" else column
        if name == "year" and name not in self.grid.columns and self.grid.timeline.dated:
            return self._column("time").astype(str).str[:4].astype(float).rename(name)
        name = self.grid.find(name, self.expression.where)
        return self.grid.columns[name].rename(name)

    def call(self, name: str, arguments: list[ast.expr], node: ast.expr) -> Value:
        grid, (first, *rest) = self.grid, arguments
        if name in {"count", "mean"}:
            data, uses = self.value(first) if name == "count" else self.number(first)
            by_place = data.where(grid.present).groupby(np.arange(self.size) // len(grid.timeline))
            return Value(by_place.transform(name).astype(float), uses)
        if name in {"at", "chain"}:
            period = grid.timeline.find(self.literal(rest[0]), self.expression.where)
            if name == "at":
                return taken(self.value(first), grid.in_periods(np.full(len(grid.timeline), period)))
            index = self.number(first)
            return Value(grid.chained(index.data, period, self.expression.where), index.uses)
        if name not in {"lag", "lead", "diff", "growth"}:
            return super().call(name, arguments, node)
        steps = self.literal(rest[0]) if rest else "1"
        if not grid.timeline.timed or not steps.isdecimal():
            raise self.error(f"{name} needs a source with a time, and a whole number of periods.")
        now = self.value(first) if name in {"lag", "lead"} else self.number(first)
        then = taken(now, grid.shifted(-int(steps) if name == "lead" else int(steps)))
        if name in {"lag", "lead"}:
            return then
        change = self.apply(np.subtract, now, then)
        return change if name == "diff" else self.divide(change, then, f"the earlier {ast.unparse(first)}")


def taken(value: Value, cells: np.ndarray) -> Value:
    """The value in other cells, and missing where those are -1."""
    uses = tuple((name, np.where(cells < 0, -1, rows[cells])) for name, rows in value.uses)
    return Value(value.data.reindex(cells).reset_index(drop=True), uses)
