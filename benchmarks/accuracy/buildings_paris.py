"""All of Paris.

Whole `train` commands at their defaults on 149,425 footprints, with restaurants and stations. Both get the
same attributes, shape and neighbourhood measures included, and the same held-out blocks. The lead over
LightGBM is paired, with its interval over those blocks. `footprint_field` averages its networks with boosted
trees of its own, which also read its facade points. Its design was chosen on Paris, by the scores of
validation blocks and never of these test blocks.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.inputs.paris import layers, trained, with_lead


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as name:
        rows = [trained(model, layers("paris"), Path(name)) for model in ("footprint_field", "lightgbm")]
        return pd.DataFrame(with_lead(rows, Path(name)))
