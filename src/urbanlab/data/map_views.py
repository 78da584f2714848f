"""Buildings as batches of pictures: a pair of windows for each, or squares of the whole map."""

from functools import cached_property

import numpy as np
import torch

from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch, Loader
from urbanlab.data.places import Places
from urbanlab.data.scenes import FacadeBatch, Scenes, scenes_per_epoch
from urbanlab.data.views import Share, TableView
from urbanlab.geo.buildings.overlay_measures import widths
from urbanlab.geo.buildings.study_area import StudyArea
from urbanlab.geo.buildings.survey import group_of, surroundings
from urbanlab.tables.features.transform import Transform


class _SurveyView(TableView):
    def __init__(self, places: Places, transform: Transform, area: StudyArea) -> None:
        super().__init__(places, transform)
        self.area, self.survey = area, area.survey


class WindowView(_SurveyView):
    """Each building's attributes, and its two windows as `image`."""

    def rows_at_once(self, device: torch.device) -> int:
        """Few, since each becomes megabytes inside the network."""
        return 16 if device.type == "cpu" else 256

    def held(self, whole: Batch, device: torch.device) -> Batch:
        """A GPU would wait for the windows, so it keeps them, as a bit for each pixel."""
        if device.type != "cpu":
            parts = whole.row.split(self.rows_at_once(device))
            whole.image = torch.cat(
                [torch.from_numpy(np.packbits(self._windows(rows), -1)) for rows in parts]
            )
        return whole.to(device)

    def completed(self, batch: Batch) -> Batch:
        if batch.image is None:
            batch.image = torch.from_numpy(self._windows(batch.row)).to(batch.row.device)
        else:
            shifts = torch.arange(7, -1, -1, dtype=torch.uint8, device=batch.image.device)
            batch.image = (batch.image[..., None] >> shifts & 1).flatten(-2)
        return batch

    def _windows(self, rows: torch.Tensor) -> np.ndarray:
        return self.survey.raster.windows(self.survey.city.places[rows.cpu().numpy()])


class MapView(_SurveyView):
    """Squares of the map with the buildings on them. A batch's size counts squares."""

    @cached_property
    def scenes(self) -> Scenes:
        labels, groups = self.area.labels, self.area.saved.get("groups", {})
        venues = (labels.venues, labels.owners) if labels else (np.empty((0, 2)), np.empty(0, int))
        # A layer whose attributes were left out for giving the target away is not drawn either.
        planes, readings = self.channels(
            [name for name, own in groups.items() if set(own) & set(self.transform.indicators)]
        )
        survey, sources = self.survey, np.array(self.transform.sources)
        numbers, position = len(self.transform.numbers), np.arange(len(sources))
        arrays = {
            "sight": survey.facades.sight,
            "readings": survey.readings * readings,
            "doors": survey.doors(*venues),
            "extents": survey.extents,
            "city_areas": np.quantile(survey.extents[:, 0], np.linspace(0.005, 0.995, 100)).astype(
                np.float32
            ),
            "distinct": (position < numbers) | (position >= numbers * len(self.transform.scalers)),
            "surroundings": np.isin(sources, surroundings(groups)),
        }
        table = vars(self.batch(np.arange(len(self.places.dataset))))
        rows = FacadeBatch(**table, **{name: torch.from_numpy(array) for name, array in arrays.items()})
        return Scenes(survey, rows, planes)

    def channels(self, groups: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """1 for each channel, and for each reading, that is of these layers."""
        chosen = np.array([group_of(layer) in groups for layer in self.survey.overlays], np.uint8)
        planes, readings = np.array([widths(layer) for layer in self.survey.overlays], int).reshape(-1, 2).T
        return chosen.repeat(planes), chosen.repeat(readings)

    def scoring(self, rows: np.ndarray, device: torch.device) -> Loader:
        squares = self.scenes.squares(rows) if len(rows) else []
        return Loader(len(squares), lambda: (self.scenes.upright(*square) for square in squares))

    def training(self, rows: np.ndarray, batch_size: int, share: Share, stratify: bool = False) -> Loader:
        steps, own = (
            self.steps_per_epoch(rows, batch_size, share.devices),
            slice(share.rank, None, share.devices),
        )
        regional = self.scenes.regional(rows)
        return Loader(
            steps,
            lambda: self.scenes.at_random(
                rows, regional, [share.seed, share.epoch()], steps, batch_size, own
            ),
            self.scenes.facades_of(rows),
        )

    def steps_per_epoch(self, rows: np.ndarray, batch_size: int, devices: int) -> int:
        if batch_size < devices:
            raise UserError(f"model.batch_size={batch_size} scenes are too few for {devices} devices.")
        return max(round(scenes_per_epoch(self.survey.city.places[rows]) / batch_size), 1)
