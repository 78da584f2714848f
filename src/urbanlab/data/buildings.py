"""Footprints and venues, as a table of attributes, as windows around each building, or as a map."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from urbanlab.core.errors import UserError
from urbanlab.core.spec import DataSpec
from urbanlab.core.wording import listing
from urbanlab.data.base import PlacesDataModule
from urbanlab.data.batch import Batch, Loader
from urbanlab.data.scenes import Scenes
from urbanlab.geo.buildings.blocks import block_splits
from urbanlab.geo.buildings.city import Source
from urbanlab.geo.buildings.new_area import new_area
from urbanlab.geo.buildings.options import AreaOptions
from urbanlab.geo.buildings.raster import WINDOW
from urbanlab.geo.buildings.results import write_geopackage
from urbanlab.geo.buildings.study_area import StudyArea, training_area
from urbanlab.geo.buildings.table import measured_name
from urbanlab.geo.buildings.venues import too_often_right
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.splits import Split, SplitPlan

log = logging.getLogger(__name__)


class BuildingsDataModule(PlacesDataModule):
    views = ("table", "windows", "map")
    detects = True
    report_section = "buildings"

    def __init__(self, plan: SplitPlan | None, buildings: StudyArea | Source | None, **options: Any) -> None:
        if not isinstance(buildings, StudyArea):
            buildings = training_area(AreaOptions(buildings, **options), plan.column if plan else None)
        self.area = buildings
        super().__init__(plan, self.area.dataset)

    def splits(self) -> list[Split]:
        assert self.plan
        return block_splits(self.dataset, self.area.survey.city.places, self.plan, self.area.buffer)

    def give_aways(self, train: np.ndarray) -> list[str]:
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

    def use(self, transform: Transform, view: str) -> None:
        super().use(transform, view)
        if view == "map":
            self.scenes = Scenes(self.area.survey, self.rows)

    def train_on(self, split: Split) -> DataSpec:
        spec = super().train_on(split)
        if self.view == "map":
            self.scenes.train_on(split.train, self.dataset.groups)
        return replace(spec, image_shape=(2, WINDOW, WINDOW)) if self.view == "windows" else spec

    def batch(self, rows: Tensor | np.ndarray, training: bool = False) -> Batch:
        batch, survey = super().batch(rows), self.area.survey
        if self.view == "windows":
            windows = survey.raster.windows(survey.city.places[batch.row.cpu().numpy()])
            batch.image = torch.from_numpy(windows).to(batch.row.device)
        return batch

    def batches(self, rows: np.ndarray) -> Loader:
        if self.view == "table":
            return super().batches(rows)
        if self.view == "windows":  # few at a time, since each becomes megabytes inside the network
            parts = torch.as_tensor(rows).split(self.batch_size if self.rows.row.is_cuda else 16)
            return Loader(len(parts), lambda: map(self.batch, parts))
        squares = self.scenes.squares(rows)
        return Loader(len(squares), lambda: (self.scenes.upright(*square) for square in squares))

    def steps_per_epoch(self, devices: int = 1) -> int:
        if self.view != "map":
            return super().steps_per_epoch(devices)
        if self.batch_size < devices:
            raise UserError(f"model.batch_size={self.batch_size} scenes are too few for {devices} devices.")
        return max(round(self.scenes.per_epoch / self.batch_size), 1)

    def train_dataloader(self) -> Loader:
        if self.view != "map":
            return super().train_dataloader()
        trainer = self.trainer
        assert trainer
        steps, share = (
            self.steps_per_epoch(trainer.world_size),
            slice(trainer.global_rank, None, trainer.world_size),
        )
        return Loader(
            steps,
            lambda: self.scenes.at_random([self.seed, trainer.current_epoch], steps, self.batch_size, share),
        )

    def describe(self) -> dict[str, Any]:
        return self.area.saved

    def write_extras(self, predictions: pd.DataFrame, path: Path) -> None:
        write_geopackage(self.dataset.marked(predictions), self.area.survey.city, path.with_suffix(".gpkg"))

    @classmethod
    def unseen(
        cls, request: dict[str, Any], about: dict[str, Any], transforms: list[Transform]
    ) -> "BuildingsDataModule":
        return cls(None, new_area(request, about["extra"], transforms))
