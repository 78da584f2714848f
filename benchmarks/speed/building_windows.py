"""On the 149,425 footprints of Paris. The peer for windows draws each with rasterio, from the footprints that
a spatial index finds. The plain network is MobileNet-64 in stock layers, fp32 and the default memory layout,
fed the same windows, and it scores in batches of 64. Ours includes cutting its inputs, and its trees.
Times for 1,000 buildings are scaled from one batch, or for scoring from the whole city.
"""

from collections.abc import Iterator

import numpy as np
import shapely
import torch
from affine import Affine
from rasterio.features import rasterize

from benchmarks.harness import Timing, best_time
from benchmarks.inputs.paris import layers
from benchmarks.inputs.plain_training import plain_mobilenet
from urbanlab.config import node
from urbanlab.runs.catalogue import build_data, build_model


def model_on(data, name: str):
    """The model, and the view of the buildings that it reads."""
    model = build_model(node("model", name), data.spec)
    data.feed = model.feed
    return model, data.places.view(model.view, data.transform)


def window_rates(data, rows: np.ndarray) -> tuple[float, float]:
    city, raster = data.places.area.survey.city, data.places.area.survey.raster
    tree = shapely.STRtree(city.shapes)

    def directly() -> None:
        for x, y in city.places[rows[:50]]:
            for half in (64, 256):
                found = city.shapes[tree.query(shapely.box(x - half, y - half, x + half, y + half))]
                rasterize(found, (64, 64), transform=Affine(half / 32, 0, x - half, 0, -half / 32, y + half))

    return len(rows) / best_time(lambda: raster.windows(city.places[rows])), 50 / best_time(directly, 2)


@torch.no_grad()
def scoring_rates(data, rows: np.ndarray) -> tuple[float, float]:
    peer, everything = plain_mobilenet(0).eval(), np.arange(len(data.dataset))
    windows = torch.from_numpy(
        data.places.area.survey.raster.windows(data.places.area.survey.city.places[rows[:64]])
    ).float()
    model, view = model_on(data, "footprint_field")
    model.trees.learn(view.scenes.facades_of(data.split.train))
    ours = best_time(lambda: list(map(model.eval().infer, view.scoring(everything, model.device))), 2)
    return len(everything) / ours, len(windows) / best_time(lambda: peer(windows, None), 4)


def measure() -> Iterator[Timing]:
    data = build_data(node("data", "buildings") | layers("paris"), node("split", "holdout"))
    rows = np.random.default_rng(0).permutation(len(data.dataset))[:2000]
    rates = [
        ("Cutting the windows of", "rasterio", *window_rates(data, rows)),
        ("`footprint_field` scoring", "Plain MobileNet-64", *scoring_rates(data, rows)),
    ]
    for task, peer, ours, theirs in rates:
        yield Timing(f"{task} 1,000 buildings", 1000 / ours, None, peer, 1000 / theirs)
