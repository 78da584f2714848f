"""Whole `grade` commands.

Start-up, report, workbook and LaTeX are included. The 60 indicators are the last of the census's columns,
counts taken per head; for timing's sake, ten get standards at their quintiles. The stability test is the
full one, on the built-in water standards. Its peer is scikit-learn's `KernelDensity` on the same number of
patterns, timed on 30,000 draws and scaled to 30 million.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.neighbors import KernelDensity

from benchmarks.harness import best_time, real_data, run_verb
from benchmarks.screening import sixty_indicators
from urbanlab.methods.ranking.bands import Bands
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM
from urbanlab.tables.indicators.system import read_system


def peer_stability_seconds() -> float:
    bands, rng = Bands.of(read_system(ECO_SYSTEM)), np.random.default_rng(0)
    (patterns, grades), (draws, _) = bands.sample(600, rng), bands.sample(30_000, rng)
    patterns, draws = bands.positions(patterns), bands.positions(draws)
    densities = [KernelDensity(bandwidth=0.5).fit(patterns[grades == k]) for k in range(bands.grades)]
    return 1000 * best_time(lambda: [density.score_samples(draws) for density in densities], 1)


def measure() -> pd.DataFrame:
    table, plain = sixty_indicators()
    quintiles = {name: table[name].quantile([0.8, 0.6, 0.4, 0.2]).tolist() for name in plain["indicators"]}
    rated = {
        name: {"standards": limits if n < 10 else []} for n, (name, limits) in enumerate(quintiles.items())
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table.to_csv(folder / "cities.csv", index=False)
        for name, system in {"plain": plain, "rated": plain | {"indicators": rated}}.items():
            (folder / f"{name}.yaml").write_text(yaml.safe_dump(system))
        cities, maps = f"table={folder / 'cities.csv'}", real_data() / "china_census/prefectures.geojson"
        commands = {
            "297 x 60, no screening": [cities, f"indicators={folder / 'plain.yaml'}", "screening=false"],
            "297 x 60, screening, standards and maps": [
                cities,
                f"indicators={folder / 'rated.yaml'}",
                f"boundaries={maps}",
            ],
            "stability, 300 x 100,000 simulated draws": ["stability=true", "screening=false"],
        }
        costs = {
            name: run_verb("grade", *words, f"output_dir={folder / str(number)}")
            for number, (name, words) in enumerate(commands.items())
        }
    rows = [
        {"command": name, "seconds": cost.seconds, "peak MB": cost.peak_mb} for name, cost in costs.items()
    ]
    return pd.DataFrame(
        [*rows, {"command": "its predictions by KernelDensity", "seconds": peer_stability_seconds()}]
    )
