"""Memory follows the built area.

Whole `train` commands for `footprint_field`, cut to one step, so they read, draw, measure, score every
building and write the report. The towns are copies of the 5,959 footprints in the centre of Paris, evenly
spaced on a diagonal.
"""

import tempfile
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from benchmarks.harness import run_verb
from benchmarks.paris import layers


def case(towns: int, km: float, city: str = "paris_mini") -> dict:
    offsets = np.linspace(0, km * 1000 / np.sqrt(2), towns)
    with tempfile.TemporaryDirectory() as name:
        words, sizes = ["model=footprint_field", "data=buildings", "trainer.max_steps=1"], {}
        for option, path in layers(city).items():
            layer = gpd.read_parquet(path).to_crs(32631)
            copies = pd.concat(layer.set_geometry(layer.translate(offset, offset)) for offset in offsets)
            copies.to_parquet(Path(name) / f"{option}.parquet", index=False)
            words.append(f"data.{option}={name}/{option}.parquet")
            sizes[option] = len(copies)
        cost = run_verb("train", *words, f"output_dir={name}/run")
    costs = {"seconds": round(cost.seconds), "peak MB": round(cost.peak_mb)}
    return {"towns": towns, "km from first to last": km, "buildings": sizes["buildings"], **costs}


def measure() -> pd.DataFrame:
    return pd.DataFrame([case(2, 5), case(2, 500), case(20, 500)])
