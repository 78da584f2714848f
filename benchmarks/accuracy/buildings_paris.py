"""All of Paris.

Whole `train` commands at their defaults on 149,425 footprints, with restaurants and stations, and in the last
row also land use. All get the same attributes, shape and neighbourhood measures included, and the same
held-out blocks. The lead over LightGBM is paired, with its interval over those blocks. The design of
`footprint_field` was chosen on Paris, by the scores of validation blocks (`split.val=0.25`) and never of
these test blocks.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.inputs.paris import layers, trained
from urbanlab.studies.compare import compare


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as name:
        rows = [trained(model, layers("paris"), Path(name)) for model in ("footprint_field", "lightgbm")]
        gap = compare([Path(name)]).differences.iloc[0]
        with_land = trained("footprint_field", layers("paris", land_use=True), Path(name, "land use"))
    rows.append(with_land | {"model": "footprint_field with land use"})
    lead = f"{gap['difference']:.3f} ({gap['low']:.3f} to {gap['high']:.3f})"
    return pd.DataFrame([row | {"lead": lead if row["model"] == gap["first"] else ""} for row in rows])
