"""The rows of a table that says where they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.data.places import Places, Request
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.neighbourhood import Neighbourhood
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.location.locating import check_within_reach, located_as_trained, with_coordinates
from urbanlab.tables.splits import FEWEST_PLACES

_MOST_CENTRES = 100_000


class Located(Places):
    """Places with a location, regions or both. With `neighbours`, a model sees the nearest ones too."""

    def __init__(self, dataset: Dataset, rare_event: bool = False, neighbours: bool = True) -> None:
        super().__init__(dataset, rare_event)
        if neighbours not in (True, False):
            raise UserError(f"data.neighbours must be true or false, not {neighbours!r}.")
        self.neighbours = neighbours
        self._measured: WeakKeyDictionary[Neighbourhood, np.ndarray] = WeakKeyDictionary()
        self._fitted: tuple[np.ndarray, Neighbourhood] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_measured": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _measured=WeakKeyDictionary())

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Places:
        trained, table = about["extra"].get("location"), request.table(about, transforms)
        if trained:
            table = with_coordinates(table, trained)
        dataset = request.dataset(table, about, transforms)
        if not (neighbourhood := next(filter(None, (each.neighbourhood for each in transforms)), None)):
            return Places(dataset)
        dataset = located_as_trained(dataset, table, trained, request.layers.get("boundaries"))
        check_within_reach(dataset, neighbourhood.known.points)
        return cls(dataset)

    def saved(self) -> dict[str, Any]:
        dataset = self.dataset
        if not (location := dataset.location):
            return {}
        centres = location.centres
        if not (centres or location.columns) and dataset.id_column and len(dataset) <= _MOST_CENTRES:
            centres = (
                pd.DataFrame(location.coordinates).groupby(dataset.ids).mean().dropna().T.to_dict("list")
            )
        return {"location": {"columns": location.columns, "degrees": location.degrees, "centres": centres}}

    @cached_property
    def held_together(self) -> np.ndarray:
        """Places at one point see the same neighbours but for themselves, which betrays their own targets.

        A model can learn that from the point's other rows, and only folds of whole points show that it fails.
        """
        location, groups = self.dataset.location, self.dataset.groups
        if not (self.neighbours and location):
            return groups
        first = pd.DataFrame(location.coordinates).groupby(groups).first()
        points = first.groupby([0, 1]).ngroup()
        if not FEWEST_PLACES <= points.nunique() < points.count():
            return groups
        return points.fillna(len(points) + first.index.to_series()).to_numpy(np.int64)[groups]

    def with_neighbours(self, transform: Transform, train: np.ndarray) -> Transform:
        dataset = self.dataset
        if not (self.neighbours and dataset.location and dataset.target):
            return transform
        train = train[dataset.location.known[train]]
        if len(np.unique(dataset.groups[train])) < FEWEST_PLACES / 2:
            return transform
        # It does not depend on the scaling, of which a split may be asked for several.
        if self._fitted is None or not np.array_equal(self._fitted[0], train):
            self._fitted = train, Neighbourhood.fit(dataset, train, transform.indicators)
        return replace(transform, neighbourhood=self._fitted[1])

    def features(self, transform: Transform, rows: np.ndarray) -> np.ndarray:
        features = super().features(transform, rows)
        if neighbourhood := transform.neighbourhood:
            if neighbourhood not in self._measured:
                self._measured[neighbourhood] = neighbourhood(self.dataset)
            features[:, -len(neighbourhood.names) :] = self._measured[neighbourhood][rows]
        return features
