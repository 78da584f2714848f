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

_SCENES = 12
_PLANES = {OWN: HEIGHT, "land use": LAND_USE}


def scores(fitted: Fitted, places: Places, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
    return {}


@torch.no_grad()
def write(fitted: Fitted, places: Places, train: np.ndarray, folder: Path) -> None:
    """On scenes around buildings that it did not learn from, if there are any.

    An attribute takes the median training value in every building. A layer's attributes all do, and it is
    also wiped off the map.
    """
    predictor, task = cast(WholeModel, fitted.predictor), cast(Supervised, fitted.task)
    view, sources = cast(MapView, places.view("map", fitted.transform)), np.array(fitted.transform.sources)
    held_out = np.setdiff1d(places.dataset.usable, train)
    scenes = view.scenes.at_random(held_out if len(held_out) else train, None, [0], 1, _SCENES, slice(None))
    batch = next(scenes).to(predictor.device)
    typical, reference = batch.features.new_tensor(fitted.typical), predictor.model.infer(batch)

    def moved(changed: SceneBatch, names: list[str]) -> float:
        taken = torch.from_numpy(np.isin(sources, names)).to(typical.device)
        outputs = predictor.model.infer(
            replace(changed, features=torch.where(taken, typical, batch.features))
        )
        return float((task.outcome(outputs, reference) - task.outcome(reference, reference)).abs().mean())

    def wiped(group: str) -> SceneBatch:
        planes, readings = (torch.from_numpy(1 - own).to(typical.device) for own in view.channels([group]))
        image = batch.image.clone()
        image[..., [_PLANES[group]] if group in _PLANES else []] = 0
        return replace(batch, image=image, planes=batch.planes * planes, readings=batch.readings * readings)

    groups = view.area.saved["groups"]
    layer_of = {name: group for group, names in groups.items() for name in names}
    attributes = [(name, layer_of[name], moved(batch, [name])) for name in fitted.transform.indicators]
    layers = [(group, moved(wiped(group), names)) for group, names in groups.items()]
    blank = replace(batch, image=batch.image * batch.image.new_tensor([0, 0, 1, 1]))
    sight = batch.sight.float().mean((0, 1)).expand_as(batch.sight)
    layers += [
        ("drawn footprints", moved(blank, [])),
        ("sight lines", moved(replace(batch, sight=sight), [])),
    ]
    tables = {
        "importance": pd.DataFrame(attributes, columns=["indicator", "layer", "importance"]),
        "layer_importance": pd.DataFrame(layers, columns=["layer", "importance"]),
    }
    for name, table in tables.items():
        write_csv(
            places.dataset.marked(table.sort_values("importance", ascending=False)), folder / f"{name}.csv"
        )
