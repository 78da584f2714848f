"""The restaurant paper's four models beside ours.

Whole `train` commands at their defaults on 5,959 footprints in the centre of Paris, with restaurants,
stations and land use, ranked by `compare`. The centre is dense throughout, so it is a harder test than the
whole city, and its few test blocks give wide intervals.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.inputs.paris import layers, trained
from urbanlab.studies.compare import compare

MODELS = ("mobilenet64", "mobilenet64_fusion", "mlp", "logistic", "lightgbm", "footprint_field")


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as name:
        rows = {model: trained(model, layers("paris_mini", land_use=True), Path(name)) for model in MODELS}
        return pd.DataFrame([rows[model] for model in compare([Path(name)]).leaderboard["model"]])
