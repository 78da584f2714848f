"""A sweep of 12 small jobs against 12 separate commands.

`train model=mlp data=county10` (simulated) with seeds 1 to 12.
"""

from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import run_verb

JOB = "train", "model=mlp", "data=county10"


def measure() -> pd.DataFrame:
    with TemporaryDirectory() as scratch:
        sweep = *JOB, "-m", "seed=range(1,13)"
        seconds = {
            "12 commands": sum(
                run_verb(*JOB, f"seed={n}", f"output_dir={scratch}/{n}").seconds for n in range(1, 13)
            ),
            "`-m`": run_verb(*sweep, f"output_dir={scratch}/serial").seconds,
            "`-m hydra/launcher=parallel`": run_verb(
                *sweep, "hydra/launcher=parallel", f"output_dir={scratch}/parallel"
            ).seconds,
        }
    rows = [(way, f"{time:.0f}", f"{time / seconds['12 commands']:.2f}") for way, time in seconds.items()]
    return pd.DataFrame(rows, columns=["Way", "Seconds", "Share of the separate commands' time"])
