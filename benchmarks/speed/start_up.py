"""The best of three starts, on 200 simulated rows. The peer is a Python program that only imports, and ends.
A command can beat that, since it makes Python collect garbage less often.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import urbanlab
from benchmarks.harness import Timing, best_cost, run_anew, run_python
from benchmarks.inputs.simulated_tables import simulated_places

PEER = "import pandas, torch"


def measure() -> Iterator[Timing]:
    floor = best_cost(partial(run_python, "-c", PEER)).seconds
    with TemporaryDirectory() as folder:
        simulated_places(200, 30).to_csv(table := Path(folder, "t.csv"), index=False)
        for model in ("ordinal_ensemble", "lightgbm"):
            run = urbanlab.fit(table, "target", levels=5, model=model)
            cost = best_cost(partial(run_anew, "predict", f"run={run.folder}", f"input={table}"))
            yield Timing.of(f"`predict` with `{model}`", cost, f"`{PEER}`", floor)
