"""Generated rows on other tables.

CNNCustom under `augment` with its defaults, over five folds by place. The score is accuracy, or R² for a
number. Gains are paired, with 95% intervals that resample places and, with several seeds, allow for the
spread between them. The recipe was chosen on inner folds of the first fold's training rows of these tables.
"""

import pandas as pd

from benchmarks.inputs.augment_runs import TITLES, measured
from urbanlab.studies.augment.verdict import change

# The table, its levels, and the seeds.
CASES = (
    ("growth", 5, 1),
    ("midwest", 5, 1),
    ("california", 5, 1),
    ("panel", 5, 1),
    ("region", None, 1),
    ("growth", None, 1),
    ("midwest", None, 1),
)


def measure() -> pd.DataFrame:
    rows = []
    for name, levels, seeds in CASES:
        table = measured(name, levels, [], range(seeds)).set_index("method")
        score = table.columns[0]
        gain = change(*table.loc["none", [f"{score}_{part}" for part in ("gain", "low", "high")]])
        kind = f", {levels} levels" if levels else ", a number" * (score == "r2")
        rows.append((TITLES[name] + kind, seeds, *table[score][["none", "generated", "judge"]], gain))
    return pd.DataFrame(
        rows, columns=["Table", "Seeds", "Without", "With generated rows", "The judge alone", "Gain"]
    )
