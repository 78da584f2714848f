"""A city's buildings as places."""

import logging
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
from urbanlab.geo.buildings.blocks import block_splits
from urbanlab.geo.buildings.new_area import new_area
from urbanlab.geo.buildings.raster import WINDOW
from urbanlab.geo.buildings.results import write_geopackage
from urbanlab.geo.buildings.study_area import StudyArea, with_target
from urbanlab.geo.buildings.table import measured_name
from urbanlab.geo.buildings.venues import too_often_right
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

    def __init__(self, area: StudyArea) -> None:
        super().__init__(area.dataset, rare_event=area.dataset.target is not None)
        self.area = area

    @classmethod
    def new(cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform]) -> Places:
        return cls(new_area(request.source, request.id, request.layers, about["extra"], list(transforms)))

    @classmethod
    def labelled(
        cls, request: Request, about: Mapping[str, Any], transforms: Sequence[Transform], column: str | None
    ) -> Places:
        area = new_area(request.source, request.id, request.layers, about["extra"], list(transforms))
        if request.layers["venues"] is None and not column and area.survey.city.table.find(about["target"]):
            column = about["target"]
        return cls(with_target(area, request.source, request.layers["venues"], column))

    def saved(self) -> dict[str, Any]:
        return self.area.saved

    def splits(self, plan: SplitPlan) -> list[Split]:
        centres = self.area.survey.city.places
        plan = replace(plan, kind="kfold") if plan.kind == "regions" else plan  # its folds are of blocks
        return block_splits(self.dataset, centres, with_validation(plan), self.area.buffer)

    def target_leakage(self, train: np.ndarray) -> list[str]:
        """Only what comes from the user's files can record the venues. Our own measures cannot."""
        assert self.dataset.target
        training, positive = self.dataset.indicators.iloc[train], self.dataset.target.codes[train] == 1
        own, height = self.area.saved["own"], self.area.saved["height"]
        if self.area.survey.city.land is not None and too_often_right(
            training[measured_name("land_use", own)], positive
        ):
            raise UserError(
                "The land uses give the label away. Leave out data.landuse, or choose another column."
            )
        if names := [name for name in own if too_often_right(training[name], positive, name == height)]:
            if height in names:
                raise UserError(f"The heights on the map give the label away. Give 'data.drop=[{height}]'.")
            log.warning("Left out as giving the label away: %s.", listing(names))
        return names

    def spec(self, train: np.ndarray, transform: Transform) -> DataSpec:
        return replace(super().spec(train, transform), image_shape=(2, WINDOW, WINDOW))

    def view(self, name: str, transform: Transform) -> "TableView":
        from urbanlab.data.map_views import MapView, WindowView

        if name == "table":
            return super().view(name, transform)
        return (MapView if name == "map" else WindowView)(self, transform, self.area.survey)

    def write_companions(self, predictions: pd.DataFrame, path: Path) -> None:
        write_geopackage(self.dataset.marked(predictions), self.area.survey.city, path.with_suffix(".gpkg"))
