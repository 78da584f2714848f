"""The places of a panel at each origin, from which a model learns how they will depart from the trend."""

import logging
import warnings
import zlib
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.core.wording import counted, listing
from urbanlab.data.forecasting.reading import read_continuation
from urbanlab.data.forecasting.rows import derived, growth_of, outlook_of
from urbanlab.data.located import Located
from urbanlab.data.places import Places, Request
from urbanlab.methods.forecasting.blend import MODEL, Blend
from urbanlab.methods.forecasting.series import shifted
from urbanlab.methods.sampling import subsample
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.history import History
from urbanlab.tables.splits import Split, SplitPlan

log = logging.getLogger(__name__)

BLEND = "forecast.json"
_FEWEST_ROWS, _TESTED, _TEST_FITS, _BACKTESTED, _BACKTEST_FITS = 20, 3, 3, 4, 2
# An indicator whose changes rank like the target's later ones this closely holds the future.
_FORESIGHT, _SAMPLE = 0.98, 5000


@dataclass(frozen=True, eq=False)
class Stage:
    """One fit. It learns the outcomes up to its first origin, and forecasts from each of them."""

    name: str
    origins: np.ndarray
    split: Split


class Origins(Places):
    """A row for each place and origin. `outlook` holds what turns a model's output into a forecast."""

    report_section = "forecast"

    def __init__(self, panel: Dataset, history: History, horizon: int) -> None:
        self.panel, self.history, self.horizon = panel, history, horizon
        self.outlook = outlook_of(history, horizon)
        self.blend = Blend({MODEL: 1.0}, [])
        """The model alone, until a backtest has weighed it."""
        self._foresights: set[str] = set()
        super().__init__(derived(panel, history, self.outlook, horizon))

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Self:
        """Each place at its last period, in the table's order."""
        places = cls.labelled(request, about, transforms, None)
        ids, steps = places.dataset.ids, places.outlook["step"]
        last = pd.Series(np.arange(len(ids))).groupby(ids).last()
        rows = last.reindex(pd.unique(places.panel.ids)).dropna().to_numpy(np.int64)
        if past := int((steps.iloc[rows] < places.trained_until(about)).sum()):
            log.warning(
                f"The model has learned from periods after the last one of {counted(past, 'place')}, so what "
                "it says of them is no test of it."
            )
        return places.only(rows)

    @classmethod
    def labelled(
        cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform], column: str | None
    ) -> Self:
        """A later panel, after the run's own where it continues that."""
        places = cls(*read_continuation(request, about, column), about["extra"]["horizon"])
        saved = read_json(about["folder"] / BLEND)
        places.blend, features = Blend(saved["weights"], saved["errors"]), places.dataset.indicators
        # Places with no location have no neighbours to depart with.
        absent = dict.fromkeys(pd.Index(transforms[0].indicators).difference(features.columns), 0.0)
        places.dataset = replace(places.dataset, indicators=features.assign(**absent))
        return places

    def saved(self) -> dict[str, Any]:
        line = self.history.timeline
        own = {"horizon": self.horizon, "step": line.step, "until": line.count(self.last)}
        return Located(self.panel).saved() | own | {"region": self.panel.region_column}

    def trained_until(self, about: Mapping[str, Any]) -> float:
        """The last period that a run learned from, as a step of this panel."""
        line = self.history.timeline
        return (about["extra"]["until"] - line.count(0)) / line.stride

    def only(self, rows: np.ndarray) -> Self:
        other, dataset = copy(self), self.dataset
        assert dataset.time is not None
        other.outlook = self.outlook.iloc[rows].reset_index(drop=True)
        indicators = dataset.indicators.iloc[rows].reset_index(drop=True)
        other.dataset = replace(
            dataset, indicators=indicators, ids=dataset.ids[rows], time=dataset.time[rows], target=None
        )
        return other

    def in_users_units(self, predicted: pd.DataFrame) -> pd.DataFrame:
        return predicted.assign(prediction=self.blend.forecast(self._with_model(predicted)))

    def ranges(self, predicted: pd.DataFrame, coverage: float) -> pd.DataFrame:
        ranges = self.blend.ranges(self._with_model(predicted), coverage)
        if ranges["lower"].isna().all():
            log.warning("%d earlier errors are too few for coverage=%g.", len(self.blend.errors), coverage)
        return ranges

    def _with_model(self, predicted: pd.DataFrame) -> pd.DataFrame:
        return self.outlook.loc[predicted.index].assign(**{MODEL: predicted["prediction"]})

    @property
    def last(self) -> int:
        return self.history.values.shape[1] - 1

    def splits(self, plan: SplitPlan) -> list[Split]:
        stages = self.stages(plan)
        return [stage.split for stage in stages if stage.name.startswith("fold")] or [stages[-1].split]

    def stages(self, plan: SplitPlan) -> list[Stage]:
        """The fits of the backtest, those of the tested origins, and last the one on all the history."""
        if plan.kind not in ("holdout", "kfold", "future", "all") or plan.column:
            given = "split.column" if plan.column else f"split={plan.kind}"
            raise UserError(f"Forecasts are tested on the last origins, so data.horizon cannot have {given}.")
        steps, season = self.outlook["step"].to_numpy()[self.dataset.usable], self.history.timeline.season
        origins = np.array([step for step in np.unique(steps) if self._can_learn(step)], dtype=np.int64)
        if not self._can_learn(self.last):
            raise UserError(
                f"{self.dataset.name}: too little to learn from. A forecast needs {_FEWEST_ROWS} pairs of "
                f"values {counted(self.horizon, 'period')} apart, in places that do not all move alike, and "
                f"there are {len(steps):,}."
            )
        usual = season if _TESTED < season <= 12 else _TESTED
        wanted = {"future": plan.periods, "kfold": plan.folds, "all": 0}.get(plan.kind, usual)
        if plan.kind == "future" and wanted < 1:
            raise UserError("split.periods, the number of origins that are tested, must be at least 1.")
        tested = origins[max(len(origins) - wanted, 0) :]
        earlier = origins[: len(origins) - len(tested)]
        # The weights at the first tested origin need forecasts whose outcome is known by then.
        until = (tested[0] if len(tested) else self.last) - self.horizon
        earlier = earlier[earlier > until - max(_BACKTESTED, min(season, 12))]
        blocks = {"backtest": (earlier, _BACKTEST_FITS), "fold": (tested, _TEST_FITS)}
        stages = [
            self._stage(f"{name}-{number}", block, plan)
            for name, (own, fits) in blocks.items()
            for number, block in enumerate(np.array_split(own, fits))
            if len(block)
        ]
        return [*stages, self._stage("model", np.array([self.last]), plan)]

    def _known_at(self, origin: int) -> np.ndarray:
        rows = self.dataset.usable
        return rows[self.outlook["step"].to_numpy()[rows] + self.horizon <= origin]

    def _can_learn(self, origin: int) -> bool:
        departures = self.outlook["departure"].to_numpy()[self._known_at(origin)]
        return len(departures) >= _FEWEST_ROWS and np.ptp(departures) > 1e-6

    def _stage(self, name: str, origins: np.ndarray, plan: SplitPlan) -> Stage:
        """A place validates by its own id alone, so that no place that comes later has a say."""
        lots = [zlib.crc32(f"{place} {plan.seed}".encode()) for place in self.history.places[1]]
        known, usable = self._known_at(origins[0]), self.dataset.usable
        held = np.array(lots)[self.outlook["place"].to_numpy()[known]] * 0.618033989 % 1 < plan.val
        held &= held.mean() < 0.5
        test = usable[np.isin(self.outlook["step"].to_numpy()[usable], origins)]
        fold = str(self.history.timeline.label(origins[0]))
        return Stage(name, origins, Split(known[~held], known[held], test, fold))

    def target_leakage(self, train: np.ndarray) -> list[str]:
        """The indicators that hold a later value of the target, such as next year's, with their growth."""
        rows, history = self.outlook.iloc[subsample(train, _SAMPLE)], self.history

        def changes(grid: np.ndarray, ahead: int = 0) -> np.ndarray:
            sizes = np.abs(grid) + np.abs(shifted(grid, 1))
            change = (grid - shifted(grid, 1)) / np.where(sizes > 0, sizes, 1)
            return shifted(change, -ahead)[rows["place"], rows["step"]]

        numbers = history.indicators.select_dtypes("number").drop(
            columns=self.panel.trusted or [], errors="ignore"
        )
        own = pd.DataFrame({name: changes(history.grid(column)) for name, column in numbers.items()}).rank()
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            fits = pd.DataFrame(
                [own.corrwith(pd.Series(changes(history.values, n)).rank()) for n in range(self.horizon + 1)]
            )
        ahead = list(fits.columns[(fits.iloc[1:].max() > _FORESIGHT) & (fits.iloc[1:].max() > fits.iloc[0])])
        if unsaid := [name for name in ahead if name not in self._foresights]:
            log.warning(f"Left out as later values of the target: {listing(unsaid)}. data.keep keeps them.")
        self._foresights |= set(ahead)
        return [*ahead, *map(growth_of, ahead)]

    def fit_transform(self, train: np.ndarray, scaling: str) -> Transform:
        """Without the features that have not varied yet, so that it is no matter whether they will."""
        features = self.dataset.indicators.iloc[train].drop(columns=self.target_leakage(train))
        if not (varied := features.nunique() > 1).any():
            varied["own size"] = True
        return Transform.fit(features.loc[:, varied], scaling)
