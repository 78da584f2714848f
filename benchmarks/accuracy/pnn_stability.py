"""The stability test of the PNN.

All draws are simulated, inside the built-in water standards. Each set trains on 100 new patterns per grade
and grades 100,000 new draws, each within one grade; one error fails a set. The published form runs 10 sets,
which is enough to show its rate. The paper reports 2 failed sets of 300, on standards that it does not
give. The agreements are on 100,000 draws whose indicators lie up to one grade either side of a common
grade, with equal weights.
"""

import numpy as np
import pandas as pd

from urbanlab.config import node
from urbanlab.methods.ranking.bands import Bands
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.standards import stability_test
from urbanlab.tables.examples.eco_cities import ECO_SYSTEM
from urbanlab.tables.indicators.system import read_system

FORMS = {"default": {}, "as published": {"pnn_sigma": 0.1, "pnn_unit_length": True, "stability_sets": 10}}


def measure() -> pd.DataFrame:
    bands, rows = Bands.of(read_system(ECO_SYSTEM)), []
    for name, changes in FORMS.items():
        result = stability_test(
            bands, np.ones(len(bands.columns)), GradeOptions.of(node("", "grade") | changes)
        )
        errors, mixed = result.sets["errors"], result.mixed.iloc[0]
        rows.append(
            {
                "PNN": name,
                "failed sets": f"{errors.gt(0).sum()} of {len(errors)}",
                "failed draws": f"{errors.sum():,} of {result.sets['draws'].sum():,}",
                "mixed: agrees with set pairs": mixed["pnn_with_set_pair"],
                "with the worst indicator": mixed["pnn_with_worst"],
            }
        )
    return pd.DataFrame(rows)
