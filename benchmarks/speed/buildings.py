"""On the 149,425 footprints of Paris. The peer for windows draws each with rasterio, from the footprints that
a spatial index finds. The plain network is MobileNet-64 in stock layers, fp32 and the default memory layout,
fed the same windows, and it scores in batches of 64. Ours includes cutting its inputs and, in training,
augmenting them. Times for 1,000 buildings are scaled from one batch, or for scoring from the whole city. The
towns are copies of the centre of Paris on a diagonal, trained for one step, to show that memory follows the
built area.
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
import torch
from affine import Affine
from rasterio.features import rasterize
from torch import nn

from benchmarks.harness import Timing, best_time, run_anew
from benchmarks.inputs.paris import as_options, layers
from urbanlab.config import node
from urbanlab.nets.depthwise import HalvingDepthwise
from urbanlab.nets.mobilenet import MobileNet
from urbanlab.runs.catalogue import build_data, build_model
from urbanlab.runs.fitting.hardware import has_fast_bf16

PUBLISHED_BATCH = 256


def model_on(data, name: str):
    """The model, and the view of the buildings that it reads."""
    model = build_model(node("model", name), data.spec)
    data.feed = model.feed
    return model, data.places.view(model.view, data.transform)


def plain(net: MobileNet) -> MobileNet:
    for block in net.trunk:
        if isinstance(layer := block[0], HalvingDepthwise):
            block[0] = nn.Conv2d(layer.groups, layer.groups, 3, 2, 1, groups=layer.groups, bias=False)
    return net


def window_rates(data, rows: np.ndarray) -> tuple[float, float]:
    city, raster = data.places.area.survey.city, data.places.area.survey.raster
    tree = shapely.STRtree(city.shapes)

    def directly() -> None:
        for x, y in city.places[rows[:50]]:
            for half in (64, 256):
                found = city.shapes[tree.query(shapely.box(x - half, y - half, x + half, y + half))]
                rasterize(found, (64, 64), transform=Affine(half / 32, 0, x - half, 0, -half / 32, y + half))

    return len(rows) / best_time(lambda: raster.windows(city.places[rows])), 50 / best_time(directly, 2)


def step_rate(optimizer: torch.optim.Optimizer, loss, size: int, repeats: int) -> float:
    def step() -> None:
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()

    return size / best_time(step, repeats)


def training_rates(data, rows: np.ndarray) -> list[tuple]:
    model, view = model_on(data, "mobilenet64_fusion")
    held = view.batch(rows)
    peer, size = plain(MobileNet(2, 2, model.spec.features, [200, 200], 0.5)), model.batch_size

    def our_loss() -> torch.Tensor:
        with torch.autocast("cpu", enabled=has_fast_bf16("cpu")):
            return model.loss(view.completed(held.take(range(size))))

    def plain_rate(size: int, repeats: int) -> float:
        batch = view.completed(held.take(range(size)))

        def loss() -> torch.Tensor:
            return nn.functional.cross_entropy(peer(batch.image.float(), batch.features), batch.target)

        return step_rate(torch.optim.Adam(peer.parameters()), loss, size, repeats)

    ours = step_rate(torch.optim.AdamW(model.parameters(), fused=True), our_loss, size, 5)
    return [
        ("Training MobileNet64Fusion on", f"Plain, batch {size}", ours, plain_rate(size, repeats))
        for size, repeats in ((PUBLISHED_BATCH, 2), (size, 5))
    ]


@torch.no_grad()
def scoring_rates(data, rows: np.ndarray) -> tuple[float, float]:
    peer, everything = plain(MobileNet(2, 2)).eval(), np.arange(len(data.dataset))
    windows = torch.from_numpy(
        data.places.area.survey.raster.windows(data.places.area.survey.city.places[rows[:64]])
    ).float()
    model, view = model_on(data, "footprint_field")
    ours = best_time(lambda: list(map(model.eval().infer, view.scoring(everything, model.device))), 2)
    return len(everything) / ours, len(windows) / best_time(lambda: peer(windows, None), 4)


def towns(count: int, km: float, city: str = "paris_mini") -> Timing:
    offsets = np.linspace(0, km * 1000 / np.sqrt(2), count)
    with TemporaryDirectory() as folder:
        files = {}
        for option, path in layers(city).items():
            layer, files[option] = gpd.read_parquet(path).to_crs(32631), f"{folder}/{option}.parquet"
            copies = pd.concat(layer.set_geometry(layer.translate(offset, offset)) for offset in offsets)
            copies.to_parquet(files[option], index=False)
        cost = run_anew("train", "model=footprint_field", *as_options(files), "trainer.max_steps=1")
    what = "copies of Paris" if city == "paris" else "towns of 5,959 buildings"
    return Timing.of(f"{count} {what} over {km} km", cost)


def measure() -> Iterator[Timing]:
    for model in ("footprint_field", "lightgbm"):
        cost = run_anew("train", f"model={model}", *as_options(layers("paris")))
        yield Timing.of(f"`train model={model}`, from files to map", cost)
    cost = run_anew("train", "model=footprint_field", *as_options(layers("paris", further=True)))
    yield Timing.of("`footprint_field` with streets and shops", cost)
    yield from (towns(2, 5), towns(2, 500), towns(20, 500), towns(10, 500, "paris"))
    data = build_data(node("data", "buildings") | layers("paris"), node("split", "holdout"))
    rows = np.random.default_rng(0).permutation(len(data.dataset))[:2000]
    rates = [
        ("Cutting the windows of", "rasterio", *window_rates(data, rows)),
        *training_rates(data, rows),
        ("`footprint_field` scoring", "Plain MobileNet-64", *scoring_rates(data, rows)),
    ]
    for task, peer, ours, theirs in rates:
        yield Timing(f"{task} 1,000 buildings", 1000 / ours, None, peer, 1000 / theirs)
