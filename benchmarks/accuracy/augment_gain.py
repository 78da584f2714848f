"""Do generated rows help CNNCustom?

Real counties in ten levels, without the leak: `augment` with its defaults over the five folds of
`counties.csv`, for three seeds. The gains are those of generated rows over each method. Their 95% intervals
resample counties, and allow for the spread between seeds. SMOTE and the Gaussian draw as many rows of each
class as the generator does, and longer training gives the real rows as many updates as those get. The judge,
`ordinal_ensemble`, labels the generated and the Gaussian rows. The recipe was chosen by cross-validation
inside folds 1 to 4, but all five folds had been scored with an earlier one.
"""

import pandas as pd

from benchmarks.inputs.augment_runs import measured
from urbanlab.studies.augment.report import gain_table

BASELINES = ("longer", "class_weights", "smote", "gaussian")


def measure() -> pd.DataFrame:
    return gain_table(measured("counties", None, BASELINES), ["accuracy", "macro_f1"])
