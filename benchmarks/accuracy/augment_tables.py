"""Generated rows on other tables.

CNNCustom under `augment` with its defaults, over five folds by place and three seeds. The score is accuracy,
or R² for a number. Gains are paired, with 95% intervals that resample places and allow for the spread between
seeds. The GAN's own gain is over Gaussian rows with the same judge. The recipe was chosen on inner folds of
the first fold's training rows of these tables.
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
        table = measured(name, levels, ["gaussian"]).set_index("method")
        score = table.columns[0]
        ends = table[[f"{score}_{part}" for part in ("gain", "low", "high")]]
        kind = f", {levels} levels" if levels else ", a number" * (score == "r2")
        both = (change(*ends.loc[method]) for method in ("none", "gaussian"))
        rows.append((TITLES[name] + kind, *table[score][["none", "generated", "judge"]], *both))
    columns = ["Table", "Without", "With generated rows", "The judge alone", "Gain", "The GAN's own gain"]
    return pd.DataFrame(rows, columns=columns)
