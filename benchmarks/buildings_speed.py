"""Windows, MobileNet-64 and scoring a city.

Buildings a second, on all of Paris once it is prepared. The peer for windows draws each with rasterio, from
the footprints that a spatial index finds. The plain network is the same architecture in stock layers, fp32
and the default memory layout, fed the same windows. It trains at the published batch size and at our
default of 32, and scores in batches of 64. Ours includes cutting its inputs and, in training, augmenting
them. Weights are untrained, which does not change the time.
"""

import numpy as np
import pandas as pd
import shapely
import torch
from affine import Affine
from rasterio.features import rasterize
from torch import nn

from benchmarks.harness import best_time
from benchmarks.paris import layers
from urbanlab.core.settings import defaults
from urbanlab.nets.depthwise import HalvingDepthwise
from urbanlab.nets.mobilenet import MobileNet
from urbanlab.runs.catalogue import build_data, build_model, model_class
from urbanlab.runs.fitting.hardware import has_fast_bf16

PUBLISHED_BATCH = 256


def model_on(data, name: str):
    settings, (split,) = defaults("model", name), data.splits()
    data.use(data.fit_transform(split, settings["scaling"]), model_class(settings).view)
    return build_model(settings, data.train_on(split))


def plain(net: MobileNet) -> MobileNet:
    for block in net.trunk:
        if isinstance(layer := block[0], HalvingDepthwise):
            block[0] = nn.Conv2d(layer.groups, layer.groups, 3, 2, 1, groups=layer.groups, bias=False)
    return net


def window_rates(data, rows: np.ndarray) -> tuple[float, float]:
    city, raster = data.area.survey.city, data.area.survey.raster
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
    model = model_on(data, "mobilenet64_fusion")
    peer, size = plain(MobileNet(2, 2, model.spec.features, [200, 200], 0.5)), model.batch_size

    def our_loss() -> torch.Tensor:
        with torch.autocast("cpu", enabled=has_fast_bf16("cpu")):
            return model.training_step(data.batch(rows[:size]))

    def plain_rate(size: int, repeats: int) -> float:
        batch = data.batch(rows[:size])

        def loss() -> torch.Tensor:
            return nn.functional.cross_entropy(peer(batch.image.float(), batch.features), batch.target)

        return step_rate(torch.optim.Adam(peer.parameters()), loss, size, repeats)

    ours = step_rate(torch.optim.AdamW(model.parameters(), fused=True), our_loss, size, 5)
    return [
        ("training MobileNet64Fusion", f"plain fp32, batch {size}", ours, plain_rate(size, repeats))
        for size, repeats in ((PUBLISHED_BATCH, 2), (size, 5))
    ]


@torch.no_grad()
def scoring_rates(data, rows: np.ndarray) -> tuple[float, float]:
    peer, everything = plain(MobileNet(2, 2)).eval(), np.arange(len(data.dataset))
    windows = torch.from_numpy(
        data.area.survey.raster.windows(data.area.survey.city.places[rows[:64]])
    ).float()
    model = model_on(data, "footprint_field").eval()
    ours = best_time(lambda: [model.infer(batch) for batch in data.batches(everything)], 2)
    return len(everything) / ours, len(windows) / best_time(lambda: peer(windows, None), 4)


def measure() -> pd.DataFrame:
    data = build_data(defaults("data", "buildings") | layers("paris"), defaults("split", "holdout"))
    rows = np.random.default_rng(0).permutation(len(data.dataset))[:2000]
    cases = [
        ("cutting windows", "rasterio", *window_rates(data, rows)),
        *training_rates(data, rows),
        ("scoring with footprint_field", "plain fp32 MobileNet-64", *scoring_rates(data, rows)),
    ]
    table = pd.DataFrame(cases, columns=["task", "peer", "ours, a second", "peer, a second"])
    return table.assign(times=table["ours, a second"] / table["peer, a second"])
