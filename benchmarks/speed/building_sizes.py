"""Paris from footprints and stations alone, as whole commands. The towns are copies of Paris or of its centre
on a diagonal, trained for one step, to show that memory follows the built area.
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import geopandas as gpd
import numpy as np
import pandas as pd

from benchmarks.harness import Timing, run_anew
from benchmarks.inputs.paris import as_options, layers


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
    yield from (towns(2, 5), towns(2, 500), towns(20, 500), towns(10, 500, "paris"))
