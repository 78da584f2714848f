"""A city's buildings as places."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.core.wording import listing
from urbanlab.data.places import Places, Request
from urbanlab.geo.buildings.backdrop import credit, write_backdrop
from urbanlab.geo.buildings.blocks import block_splits, check_sides
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.new_area import labels_as_trained, new_area
from urbanlab.geo.buildings.overlay_measures import widths
from urbanlab.geo.buildings.raster import WINDOW
from urbanlab.geo.buildings.results import like, write_geopackage
from urbanlab.geo.buildings.study_area import StudyArea
from urbanlab.geo.buildings.survey import group_of
from urbanlab.geo.buildings.table import measured_name
from urbanlab.geo.buildings.targets import Labels
from urbanlab.geo.buildings.venues import too_often_right
from urbanlab.tables.columns.target_leakage import find_target_leakage
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.plans import with_validation
from urbanlab.tables.splits import Split, SplitPlan

if TYPE_CHECKING:
    from urbanlab.data.views import TableView

log = logging.getLogger(__name__)


class Buildings(Places):
    """Footprints, as a table of attributes, as windows around each building, or as a map."""

    views = ("table", "windows", "map")
    report_section = "buildings"
    unit = "block"
    companions = (".gpkg",)
    rival = "area alone"

    def __init__(self, area: StudyArea, whole: "Buildings | None" = None) -> None:
        """`whole` has every kind of venue as its target, where this has one. They share their split."""
        super().__init__(area.dataset, rare_event=bool(area.labels and area.labels.event))
        self.area, self.whole = area, whole

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Places:
        return cls(new_area(request.source, request.id, request.layers, about["extra"], list(transforms)))

    @classmethod
    def labelled(
        cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform], column: str | None
    ) -> Places:
        def label(city: City) -> Labels:
            return labels_as_trained(city, request.source, request.layers["venues"], column, about)

        return cls(
            new_area(request.source, request.id, request.layers, about["extra"], list(transforms), label)
        )

    def parts(self) -> dict[str, Places]:
        kinds = self.area.labels.each if self.area.labels else ()
        return {re.sub(r"\W+", "_", kind): Buildings(self.area.of_kind(kind), self) for kind in kinds}

    def rival_features(self, transform: Transform) -> np.ndarray:
        area = transform.sources.index(measured_name("area", self.area.saved["own"]))
        return np.arange(len(transform.sources)) == area

    def saved(self) -> dict[str, Any]:
        return self.area.saved

    def splits(self, plan: SplitPlan) -> list[Split]:
        centres, plan = self.area.survey.city.places, with_validation(plan)
        splits = block_splits((self.whole or self).dataset, centres, plan, self.area.buffer, self.rare_event)
        for part in self.parts().values():
            check_sides(part.dataset, splits, plan, event=True)
        return splits

    def target_leakage(self, train: np.ndarray) -> list[str]:
        """Only what comes from the user's files can record the target. Our own measures cannot."""
        saved = self.area.saved
        layers = [saved["groups"][group_of(layer)] for layer in self.area.survey.overlays]
        land = saved["groups"].get("land use", [])
        copied = [name for own in layers for name in own if name.endswith(("_value", "_kind", "_inside"))]
        names = self._giving_away([*saved["own"], *land, *copied], train)
        if set(land) & set(names):
            raise UserError(
                "The land uses give the label away. Leave out data.landuse, or choose another column."
            )
        if saved["height"] in names:
            raise UserError(
                f"The heights on the map give the label away. Give 'data.drop=[{saved['height']}]'."
            )
        names += [name for own in layers if set(own) & set(names) for name in own if name not in names]
        if names:
            log.warning("Left out as giving the label away: %s.", listing(names))
        return names

    def _giving_away(self, names: list[str], train: np.ndarray) -> list[str]:
        dataset = self.dataset
        assert dataset.target
        if not self.rare_event:
            target, training = dataset.target, dataset.indicators[names].iloc[train]
            return list(find_target_leakage(training, target.values[train], target.ordered)) if names else []
        training, positive = dataset.indicators[names].iloc[train], dataset.target.codes[train] == 1
        # A building with a dozen shops is nearly sure to hold a restaurant, so only having any is tested.
        training = training.assign(
            **{name: training[name].clip(0, 1) for name in names if name.endswith("_inside")}
        )
        height = self.area.saved["height"]
        return [name for name in names if too_often_right(training[name], positive, name == height)]

    def spec(self, train: np.ndarray, transform: Transform) -> DataSpec:
        sizes = [(0, 0), *map(widths, self.area.survey.overlays)]
        shape = tuple(map(sum, zip(*sizes, strict=True)))
        return replace(super().spec(train, transform), image_shape=(2, WINDOW, WINDOW), layer_shape=shape)

    def view(self, name: str, transform: Transform) -> "TableView":
        from urbanlab.data.map_views import MapView, WindowView

        if name == "table":
            return super().view(name, transform)
        return (MapView if name == "map" else WindowView)(self, transform, self.area)

    def write_companions(self, predictions: pd.DataFrame, path: Path) -> None:
        dataset, city = self.dataset, self.area.survey.city
        write_geopackage(dataset.marked(predictions), dataset.indicators, city, path.with_suffix(".gpkg"))

    def write_for_report(self, folder: Path) -> dict[str, Any]:
        write_backdrop(self.area, folder)
        return {"credit": credit(self.area)}

    def returned(self, predictions: pd.DataFrame, source: Any) -> pd.DataFrame:
        return like(source, predictions, self.area.survey.city)
