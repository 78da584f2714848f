"""All of Paris, with land use.

The default `footprint_field` on the same blocks, with land use as an attribute and as a plane of the map.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.paris import layers, trained


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as name:
        return pd.DataFrame([trained("footprint_field", layers("paris", land_use=True), Path(name))])
