"""`grade` and `typology` at their defaults, on simulated places with 30 indicators. A command is the best of
three (one for 3,000 places), with every figure in three formats and every table in four. Its peer only
imports the libraries that it needs. A call from Python writes no files.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import urbanlab
from benchmarks.harness import Timing, best_cost, best_time, run_anew, run_python
from benchmarks.inputs.simulated_tables import simulated_places
from benchmarks.speed.commands import INDICATORS, SYSTEM

LIBRARIES = "import hydra, pandas, matplotlib.figure"


def measure() -> Iterator[Timing]:
    floor = best_cost(partial(run_python, "-c", LIBRARIES)).seconds
    with TemporaryDirectory() as folder:
        (system := Path(folder, "system.yaml")).write_text(yaml.safe_dump(SYSTEM))
        for places in (300, 3_000):
            frame = simulated_places(places, INDICATORS, seed=8)
            frame.to_csv(table := Path(folder, "places.csv"), index=False)
            for verb in ("grade", "typology"):
                task, few = f"`{verb}`, {places:,} places", places == 300
                command = partial(run_anew, verb, f"table={table}", f"indicators={system}")
                yield Timing.of(task, best_cost(command, 3 if few else 1), f"`{LIBRARIES}`", floor)
                call = partial(getattr(urbanlab, verb), frame, SYSTEM)
                yield Timing(f"{task}, in Python", best_time(call, 2 if few else 1))
