"""A panel's rows on a timeline: what a forecast is made from."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic
from urbanlab.core.wording import counted, listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.missing import CODES, find_codes
from urbanlab.tables.timeline import Timeline

log = logging.getLogger(__name__)

_MOST_CELLS = 30_000_000
_INDICATOR, _AXIS = "indicator:", "axis:"
# Rows of the same ids and periods whose targets differ by more than this are of other places.
_REVISED = 0.2


@dataclass(frozen=True, eq=False)
class History:
    frame: pd.DataFrame
    """`id`, `time`, `target`, perhaps `region`, and the indicators and axes under their prefixes."""
    where: str
    """The file and its column of periods, for messages."""
    missing: tuple[float | str, ...] | None = None
    """The codes for no value that the user stated, which hold for later tables too."""

    @classmethod
    def of(cls, dataset: Dataset, neighbours: bool) -> Self:
        assert dataset.target
        columns = {"id": dataset.ids, "time": dataset.time, "target": dataset.target.values}
        if neighbours and dataset.region_column:
            columns["region"] = dataset.regions
        if neighbours and dataset.location:
            columns |= {f"{_AXIS}{n}": axis for n, axis in enumerate(dataset.location.points.T)}
        frame = pd.concat([pd.DataFrame(columns), dataset.indicators.add_prefix(_INDICATOR)], axis=1)
        where = f"{dataset.name}, column '{dataset.time_column}'"
        if frame["id"].hasnans or frame["time"].hasnans:
            raise UserError(f"{dataset.name}: a row lacks its place or its period.")
        if len(twice := frame[frame.duplicated(["id", "time"])]):
            raise UserError(
                f"{where}: '{twice['id'].iloc[0]}' has several rows for {twice['time'].iloc[0]}. A forecast "
                "needs one row for each place and period, so check data.id and data.time."
            )
        return cls(frame, where)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(pd.read_parquet(path), str(path))
        except (OSError, ValueError) as error:
            raise UserError(f"{path} is missing or damaged, and the run's forecasts need it.") from error

    def save(self, path: Path) -> None:
        with atomic(path) as partial:
            self.frame.to_parquet(partial, index=False)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.of(self.frame["time"].to_numpy(), self.where)

    @cached_property
    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's place, and the places' ids in sorted order."""
        rows, ids = pd.factorize(self.frame["id"], sort=True)
        return rows, ids.to_numpy(dtype=object)

    @cached_property
    def rows(self) -> np.ndarray:
        """[places, periods]: the row, or -1. The periods end with the last that has a target."""
        steps, known = self.timeline.steps, self.frame["target"].notna().to_numpy()
        if not known.any():
            raise UserError(f"{self.where}: no period has a value of the target to forecast from.")
        shape = len(self.places[1]), steps[known].max() + 1
        if shape[0] * shape[1] > _MOST_CELLS:
            raise UserError(
                f"{self.where}: {shape[0]:,} places in {shape[1]:,} periods are more than the "
                f"{_MOST_CELLS:,} cells that a forecast can hold. Leave out the early periods."
            )
        rows, inside = np.full(shape, -1), np.flatnonzero(steps < shape[1])
        rows[self.places[0][inside], steps[inside]] = inside
        return rows

    @property
    def indicators(self) -> pd.DataFrame:
        return self._under(_INDICATOR)

    @cached_property
    def values(self) -> np.ndarray:
        return self.grid(self.frame["target"])

    def grid(self, column: pd.Series) -> np.ndarray:
        """[places, periods] of a column of numbers."""
        return np.append(column.to_numpy(float), np.nan)[self.rows]

    @property
    def points(self) -> np.ndarray | None:
        return None if (axes := self._under(_AXIS)).columns.empty else self._first(axes).to_numpy(float)

    @property
    def regions(self) -> np.ndarray | None:
        return self._first(self.frame[["region"]])["region"].to_numpy() if "region" in self.frame else None

    def without_codes(self) -> tuple["History", list[str]]:
        """Blank codes such as -999, judging each period by itself and the earlier ones. Also say which."""
        frame, steps, found = self.frame.copy(), self.timeline.steps, []
        for name in ["target", *(_INDICATOR + name for name in self.indicators.select_dtypes("number"))]:
            values = frame[name].to_numpy(float)
            codes = np.isin(values, CODES)
            for step in np.unique(steps[codes]):
                codes[steps == step] = np.isin(values[steps == step], find_codes(values[steps <= step]))
            if codes.any():
                frame[name] = frame[name].mask(codes)
                which = listing(f"{code:.12g}" for code in np.unique(values[codes]))
                found.append(f"{name.removeprefix(_INDICATOR)} ({which} in {counted(codes.sum(), 'row')})")
        advice = "If they are real values, set the option missing=[]."
        notes = [f"Left out as codes for no value: {listing(found, 40)}. {advice}"] if found else []
        return replace(self, frame=frame), notes

    def continuing(self, earlier: "History") -> "History":
        """These rows, with the earlier periods and the other places of the panel that they continue."""
        same = self.frame.merge(earlier.frame, on=["id", "time"])
        apart = ((same["target_x"] - same["target_y"]).abs() / same["target_y"].abs()).median()
        if self.frame["id"].isin(earlier.frame["id"]).mean() < 0.5 or apart > _REVISED:
            return self
        both = replace(self, frame=pd.concat([self.frame, earlier.frame], ignore_index=True))
        steps, given = pd.Series(both.timeline.steps), both.frame.index < len(self.frame)
        starts = steps.where(given).groupby(both.places[0]).transform("min")
        # A place stays where it was, though the new rows need not say so.
        frame = both.frame.assign(
            **both.frame.filter(regex=f"^(region$|{_AXIS})").groupby(both.places[0]).bfill()
        )
        return replace(both, frame=frame[given | ~(steps >= starts)].reset_index(drop=True))

    def describe(self) -> list[str]:
        """The gaps, and the places that enter late or leave early."""
        known, line = np.isfinite(self.values), self.timeline
        ever, periods = known.any(axis=1), known.shape[1]
        first, last = known.argmax(axis=1)[ever], periods - 1 - known[:, ::-1].argmax(axis=1)[ever]
        start = first.min()
        facts = {
            "Periods in which no place has a target": line.labels(np.flatnonzero(~known.any(axis=0))),
            "Left out, as after the last target": line.labels(np.unique(line.steps[line.steps >= periods])),
            "With no value of the target, and so no forecast": self.places[1][~ever],
        }
        counts = {
            "start late": (first > start).sum(),
            "end early": (last < periods - 1).sum(),
            "have gaps": (known.sum(axis=1)[ever] <= last - first).sum(),
        }
        lines = [f"{fact}: {listing(which)}." for fact, which in facts.items() if len(which)]
        if uneven := [f"{count:,} {what}" for what, count in counts.items() if count]:
            lines.append(
                f"Of the places' series, {', '.join(uneven)}. Across a gap, a place goes on from its last "
                "value with the common trend."
            )
        return lines

    def _under(self, prefix: str) -> pd.DataFrame:
        return self.frame.filter(regex=f"^{prefix}").rename(columns=lambda name: name.removeprefix(prefix))

    def _first(self, columns: pd.DataFrame) -> pd.DataFrame:
        """Each place's earliest known values."""
        order = np.argsort(self.timeline.steps, kind="stable")
        return columns.iloc[order].groupby(self.places[0][order]).first()
