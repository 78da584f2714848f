"""What drives a model of the map: how far its predictions move without each attribute and each layer."""

from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
import torch

from urbanlab.data.map_views import MapView
from urbanlab.data.places import Places
from urbanlab.data.scenes import SceneBatch
from urbanlab.geo.buildings.raster import HEIGHT, LAND_USE
from urbanlab.geo.buildings.table import OWN
from urbanlab.models.whole import WholeModel
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.writing import write_csv
from urbanlab.tasks import Supervised

_SCENES, _CANDIDATES = 12, 12
_PLANES = {OWN: HEIGHT, "land use": LAND_USE}


def scores(fitted: Fitted, places: Places, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
    return {}


@torch.no_grad()
def effects(fitted: Fitted, places: Places, rows: np.ndarray, count: int) -> pd.DataFrame:
    """How far each building's outcome falls when an attribute takes its median in every building.

    Each attribute costs a pass over the map, so only those that matter most in a few scenes are tried.
    """
    predictor, view = cast(WholeModel, fitted.predictor), cast(MapView, places.view("map", fitted.transform))
    sample = _Occlusion(fitted, _some_scenes(view, rows))
    names = sorted(fitted.transform.indicators, key=lambda name: -sample.moved([name]))
    names, parts = names[: max(_CANDIDATES, count)], []
    for batch in view.scoring(rows, predictor.device):
        square = _Occlusion(fitted, cast(SceneBatch, batch))
        parts.append(pd.DataFrame({name: square.effect([name]) for name in names}, batch.row.numpy()))
    return pd.concat(parts).loc[rows].reset_index(drop=True)


@torch.no_grad()
def write(fitted: Fitted, places: Places, train: np.ndarray, folder: Path) -> None:
    """On scenes around buildings that it did not learn from, if there are any.

    An attribute takes the median training value in every building. A layer's attributes all do, and it is
    also wiped off the map.
    """
    view, held_out = (
        cast(MapView, places.view("map", fitted.transform)),
        np.setdiff1d(places.dataset.usable, train),
    )
    sample = _Occlusion(fitted, _some_scenes(view, held_out if len(held_out) else train))
    batch, moved = sample.batch, sample.moved

    def wiped(group: str) -> SceneBatch:
        planes, readings = (torch.from_numpy(1 - own).to(batch.row.device) for own in view.channels([group]))
        image = batch.image.clone()
        image[..., [_PLANES[group]] if group in _PLANES else []] = 0
        return replace(batch, image=image, planes=batch.planes * planes, readings=batch.readings * readings)

    groups = view.area.saved["groups"]
    layer_of = {name: group for group, names in groups.items() for name in names}
    attributes = [(name, layer_of[name], moved([name])) for name in fitted.transform.indicators]
    layers = [(group, moved(names, wiped(group))) for group, names in groups.items()]
    blank = replace(batch, image=batch.image * batch.image.new_tensor([0, 0, 1, 1]))
    sight = batch.sight.float().mean((0, 1)).expand_as(batch.sight)
    layers += [
        ("drawn footprints", moved([], blank)),
        ("sight lines", moved([], replace(batch, sight=sight))),
    ]
    tables = {
        "importance": pd.DataFrame(attributes, columns=["indicator", "layer", "importance"]),
        "layer_importance": pd.DataFrame(layers, columns=["layer", "importance"]),
    }
    for name, table in tables.items():
        write_csv(
            places.dataset.marked(table.sort_values("importance", ascending=False)), folder / f"{name}.csv"
        )


def _some_scenes(view: MapView, rows: np.ndarray) -> SceneBatch:
    return next(view.scenes.at_random(rows, None, [0], 1, _SCENES, slice(None)))


class _Occlusion:
    """A batch's outcomes, less those with some attributes at their medians or with a changed map."""

    def __init__(self, fitted: Fitted, batch: SceneBatch) -> None:
        predictor = cast(WholeModel, fitted.predictor)
        self.model, self.task = predictor.model, cast(Supervised, fitted.task)
        self.batch, self.sources = batch.to(predictor.device), np.array(fitted.transform.sources)
        self.typical, self.reference = (
            self.batch.features.new_tensor(fitted.typical),
            self.model.infer(self.batch),
        )

    def effect(self, names: list[str], changed: SceneBatch | None = None) -> np.ndarray:
        taken = torch.from_numpy(np.isin(self.sources, names)).to(self.typical.device)
        features = torch.where(taken, self.typical, self.batch.features)
        outputs = self.model.infer(replace(changed or self.batch, features=features))
        before, after = (self.task.outcome(each, self.reference) for each in (self.reference, outputs))
        return (before - after).cpu().numpy()

    def moved(self, names: list[str], changed: SceneBatch | None = None) -> float:
        return float(np.abs(self.effect(names, changed)).mean())
