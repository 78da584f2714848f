"""The places of a panel at each origin, from which a model learns how they will depart from the trend."""

import logging
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.core.wording import counted, listing
from urbanlab.data.forecasting.reading import read_continuation
from urbanlab.data.forecasting.rows import derived, foresights, outlook_of, ranks_of
from urbanlab.data.forecasting.stages import Stage, stages_of
from urbanlab.data.located import Located
from urbanlab.data.places import Places, Request
from urbanlab.methods.forecasting.blend import MODEL, Blend
from urbanlab.methods.sampling import subsample
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.history import History
from urbanlab.tables.splits import Split, SplitPlan

log = logging.getLogger(__name__)

BLEND = "forecast.json"
_SAMPLE = 5000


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
        return (
            Located(self.panel).saved()
            | own
            | {"region": self.panel.region_column, "missing": self.history.missing}
        )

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
        return [stage.split for stage in stages if stage.tested] or [stages[-1].split]

    def stages(self, plan: SplitPlan) -> list[Stage]:
        return stages_of(self.outlook, self.history, self.horizon, plan)

    def target_leakage(self, train: np.ndarray) -> list[str]:
        """The indicators that hold a later value of the target, such as next year's."""
        rows = self.outlook.iloc[subsample(train, _SAMPLE)]
        ahead = foresights(self.history, rows, self.horizon, self.panel.trusted or ())
        if unsaid := [name for name in ahead if name not in self._foresights]:
            log.warning(f"Left out as later values of the target: {listing(unsaid)}. data.keep keeps them.")
        self._foresights |= set(ahead)
        return ahead

    def fit_transform(self, train: np.ndarray, scaling: str) -> Transform:
        """Without the features that have not varied yet, so that it is no matter whether they will."""
        leaking = [feature for name in self.target_leakage(train) for feature in ranks_of(name)]
        features = self.dataset.indicators.iloc[train].drop(columns=leaking)
        if not (varied := features.nunique() > 1).any():
            varied.iloc[0] = True
        return Transform.fit(features.loc[:, varied], scaling)
