"""Squares of the map with the buildings on them: what a model that reads the map gets for a batch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from scipy.spatial import KDTree
from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.geo.buildings.raster import CELL, PIXEL, by_square
from urbanlab.geo.buildings.survey import Survey
from urbanlab.methods.sampling import subsample

TRAINING_SIDE = 128  # pixels
SCORING_SIDE, HALO = 512, 48


@dataclass(kw_only=True)
class FacadeBatch(Batch):
    """`row` and `target` are of the buildings to score. Elsewhere these come first, then the others."""

    sight: Tensor
    readings: Tensor
    """(building, point, reading): how the further layers' features lie around each facade point."""
    doors: Tensor
    """(scored building, point): whether a venue lies at that facade point. It is a target, not an input."""
    extents: Tensor
    """(scored building, 2): its area, and the length of its open walls."""
    city_areas: Tensor
    """Quantiles of the areas of all the city's footprints."""
    distinct: Tensor
    """For each feature: whether it is more than another one on a second scale."""
    surroundings: Tensor
    """For each feature: whether it stays the same when a block is cut into other footprints."""


@dataclass(kw_only=True)
class SceneBatch(FacadeBatch):
    """The buildings with the squares of the map that they are on."""

    image: Tensor
    """(scene, row, column, plane)"""
    scene: Tensor
    """The scene that each building is on."""
    points: Tensor
    """(building, point, column and row): the pixels of its facade points."""
    planes: Tensor
    """(scene, row, column, channel): the further layers, at cells of four pixels."""
    regional: Tensor | None = None
    """In training: for each feature, the share of its variance that lies between blocks."""


@dataclass(frozen=True)
class Scene:
    pixels: np.ndarray
    planes: np.ndarray
    buildings: np.ndarray
    points: np.ndarray
    sight: np.ndarray


def scenes_per_epoch(centres: np.ndarray) -> int:
    """The number of scenes that show each of these buildings about once."""
    pixels, radius = centres / PIXEL, TRAINING_SIDE / math.sqrt(math.pi)
    usual = KDTree(pixels).query_ball_point(subsample(pixels, 2000), radius, return_length=True).mean()
    return math.ceil(len(pixels) / usual)


class Scenes:
    """Cuts scenes from a surveyed city. `rows` holds every building.

    `shown` has 1 for each channel of the further layers that the model may see.
    """

    def __init__(self, survey: Survey, rows: FacadeBatch, shown: np.ndarray) -> None:
        self.raster, self.facades, self.rows = survey.raster, survey.facades, rows
        self.places = survey.city.places / PIXEL
        self.tree, self.planes, self.shown = KDTree(self.places), survey.planes, shown

    def facades_of(self, buildings: np.ndarray, scored: int | None = None) -> FacadeBatch:
        """Those buildings with no map. The first `scored`, or all, are to be scored."""
        rows, every = self.rows, torch.as_tensor(buildings)
        own = {
            name: getattr(rows, name)[every[:scored]]
            for name in ("target", "row", "place", "doors", "extents")
        }
        seen = {
            name: getattr(rows, name).index_select(0, every) for name in ("features", "sight", "readings")
        }
        return replace(rows, **own, **seen)

    def regional(self, training: np.ndarray) -> Tensor:
        """For each feature, the share of its variance over those rows that lies between blocks."""
        rows = self.facades_of(training)
        features = pd.DataFrame(rows.features.numpy())
        between = features.groupby(rows.places.numpy()).transform("mean").var() / features.var()
        return torch.tensor(between.fillna(0).to_numpy(), dtype=torch.float32)

    def at_random(
        self,
        training: np.ndarray,
        regional: Tensor | None,
        seed: list[int],
        steps: int,
        size: int,
        share: slice,
    ) -> Iterator[SceneBatch]:
        """Scenes around training buildings, at any angle. A device takes its `share` of each batch."""
        random, is_training = np.random.default_rng(seed), np.isin(np.arange(len(self.places)), training)
        centres = self.places[random.choice(training, (steps, size))]
        centres = np.rint(centres + random.uniform(-0.25, 0.25, centres.shape) * TRAINING_SIDE).astype(int)
        angles, mirrors = random.uniform(0, 2 * np.pi, (steps, size)), random.choice([1, -1], (steps, size))
        for step in zip(centres[:, share], angles[:, share], mirrors[:, share], strict=True):
            scenes = [self.turned(*scene) for scene in zip(*step, strict=True)]
            batch = self._batch(scenes, is_training[np.concatenate([scene.buildings for scene in scenes])])
            yield replace(batch, regional=regional)

    def squares(self, rows: np.ndarray) -> list[tuple[int, int, np.ndarray]]:
        """A fixed grid, so that a building's score does not depend on which others are asked for."""
        return [(x, y, rows[members]) for x, y, members in by_square(self.places[rows], SCORING_SIDE)]

    def upright(self, column: int, row: int, wanted: np.ndarray) -> SceneBatch:
        side, corner = SCORING_SIDE + 2 * HALO, np.array([column, row]) * SCORING_SIDE - HALO
        buildings = self._within(corner + side / 2, side / 2)
        points = self.facades.points[buildings] / PIXEL - corner
        planes = self.planes.crop(corner // CELL, side // CELL)
        scene = Scene(
            self.raster.crop(corner, side), planes, buildings, points, self.facades.sight[buildings]
        )
        return self._batch([scene], np.isin(buildings, wanted))

    def turned(self, centre: np.ndarray, angle: float, mirror: int) -> Scene:
        half, reach = TRAINING_SIDE // 2, math.ceil(TRAINING_SIDE / math.sqrt(2))
        axes = np.array([[np.cos(angle), np.sin(angle)], [-mirror * np.sin(angle), mirror * np.cos(angle)]])
        steps = np.arange(-half, half, dtype=np.float32) + 0.5
        x, y = (
            (reach + right * steps + up * steps[:, None]).astype(np.int32) for right, up in axes.T.tolist()
        )
        wide = self.raster.crop(centre - reach, 2 * reach)
        pixels = wide.reshape(-1, wide.shape[-1]).take(y * 2 * reach + x, axis=0)
        corner, middles = (centre - reach) // CELL, np.s_[CELL // 2 :: CELL, CELL // 2 :: CELL]
        column, row = (
            (axis[middles] + start) // CELL
            for axis, start in zip((x, y), (centre - reach) % CELL, strict=True)
        )
        planes = self.planes.crop(corner, 2 * reach // CELL + 2)[row, column]
        near = self._within(centre, reach)
        buildings = near[np.abs((self.places[near] - centre) @ axes.T).max(axis=1) < half]
        points = (self.facades.points[buildings] / PIXEL - centre) @ axes.T + half
        return Scene(pixels, planes, buildings, points, self.facades.sight[buildings][..., ::mirror])

    def _within(self, centre: np.ndarray, reach: float) -> np.ndarray:
        return np.array(self.tree.query_ball_point(centre, reach, p=np.inf), dtype=np.int64)

    def _batch(self, scenes: list[Scene], scored: np.ndarray) -> SceneBatch:
        order = np.argsort(~scored, kind="stable")

        def joined(parts: list[np.ndarray]) -> Tensor:
            return torch.from_numpy(np.concatenate(parts)[order])

        buildings = self.facades_of(joined([scene.buildings for scene in scenes]).numpy(), int(scored.sum()))
        return SceneBatch(
            **vars(buildings)
            | {
                "sight": joined([scene.sight for scene in scenes]),
                "image": torch.from_numpy(np.stack([scene.pixels for scene in scenes])),
            },
            scene=joined([np.full(len(scene.buildings), n) for n, scene in enumerate(scenes)]),
            points=joined([scene.points for scene in scenes]).long().clamp(0, len(scenes[0].pixels) - 1),
            planes=torch.from_numpy(np.stack([scene.planes for scene in scenes]) * self.shown),
        )
