"""Generated rows on other tables.

CNNCustom under `augment` with its defaults, over five folds by place, for seed 0. The score is accuracy, or
R² for a number. Gains are paired, with 95% intervals that resample places and leave out the spread between
seeds. The recipe was chosen on inner folds of the first fold's training rows of these tables.
"""

import pandas as pd

from benchmarks.inputs.augment_runs import TITLES, measured
from urbanlab.studies.augment.verdict import change

CASES = (
    *((name, 5) for name in ("growth", "midwest", "california", "panel")),
    *((name, None) for name in ("region", "growth", "midwest")),
)


def measure() -> pd.DataFrame:
    rows = []
    for name, levels in CASES:
        table = measured(name, levels, [], range(1)).set_index("method")
        score = table.columns[0]
        gain = change(*table.loc["none", [f"{score}_{part}" for part in ("gain", "low", "high")]])
        kind = f", {levels} levels" if levels else ", a number" * (score == "r2")
        rows.append((TITLES[name] + kind, *table[score][["none", "generated", "judge"]], gain))
    return pd.DataFrame(rows, columns=["Table", "Without", "With generated rows", "The judge alone", "Gain"])
