"""The same for a weaker recipe of CNNCustom.

As above, for seed 0, with `model.near_linear=false model.stratify=false`: torch's usual initial weights, and
shuffled batches. This recipe is not the default. It shows what the rows do for a network that has not
been suited to a small table.
"""

import pandas as pd

from benchmarks.inputs.augment_runs import measured
from urbanlab.studies.augment.report import gain_table


def measure() -> pd.DataFrame:
    return gain_table(measured("plain", None, ("longer", "smote"), range(1)), ["accuracy", "macro_f1"])
