"""Whole commands on the 297 real census cities, with report, workbook and LaTeX. The 60 indicators are the
last of the census's columns, counts taken per head; for timing's sake, ten get standards at their quintiles.
The stability test is the full one, on the built-in water standards. Its peer is scikit-learn's
`KernelDensity` on as many patterns, timed on 30,000 draws and scaled to 30 million.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.neighbors import KernelDensity

from benchmarks.harness import Timing, best_time, real_data, run_anew
from benchmarks.inputs.census import POPULATIONS, SYSTEM, census_cities, sixty_indicators
from urbanlab.methods.ranking.bands import Bands
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM
from urbanlab.tables.indicators.system import read_system


def peer_stability_seconds() -> float:
    bands, rng = Bands.of(read_system(ECO_SYSTEM)), np.random.default_rng(0)
    (patterns, grades), (draws, _) = bands.sample(600, rng), bands.sample(30_000, rng)
    patterns, draws = bands.positions(patterns), bands.positions(draws)
    densities = [KernelDensity(bandwidth=0.5).fit(patterns[grades == k]) for k in range(bands.grades)]
    return 1000 * best_time(lambda: [density.score_samples(draws) for density in densities], 1)


def measure() -> Iterator[Timing]:
    table, plain = sixty_indicators()
    quintiles = {name: table[name].quantile([0.8, 0.6, 0.4, 0.2]).tolist() for name in plain["indicators"]}
    rated = {
        name: {"standards": limits if n < 10 else []} for n, (name, limits) in enumerate(quintiles.items())
    }
    maps = f"boundaries={real_data() / 'china_census/prefectures.geojson'}"
    with tempfile.TemporaryDirectory() as scratch:

        def saved(frame: pd.DataFrame, system: dict) -> list[str]:
            frame.to_csv(Path(scratch, "cities.csv"), index=False)
            Path(scratch, "system.yaml").write_text(yaml.safe_dump(system))
            return [f"table={scratch}/cities.csv", f"indicators={scratch}/system.yaml"]

        cost = run_anew("grade", *saved(table, plain), "screening=false")
        yield Timing.of("`grade`, 60 indicators, no screening", cost)
        cost = run_anew("grade", *saved(table, plain | {"indicators": rated}), maps)
        yield Timing.of("`grade`, with screening, standards and maps", cost)
        populations = [f"{option}={column}" for option, column in POPULATIONS.items()]
        cost = run_anew("typology", *saved(census_cities(real_data()), SYSTEM), *populations, maps)
        yield Timing.of("`typology`, 12 indicators, with maps", cost)
    cost = run_anew("grade", "stability=true", "screening=false")
    peer = "KernelDensity, extrapolated", peer_stability_seconds()
    yield Timing.of("`grade stability=true`, 30 million simulated draws", cost, *peer)
