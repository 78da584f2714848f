"""The two paper presets give the numbers of 0.2.0, which are stored beside this file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from urbanlab.tables.examples.eco_cities import ECO_SYSTEM, eco_cities
from urbanlab.tables.examples.shrinking_cities import SHRINKING_SYSTEM, shrinking_cities

RECORDED = json.loads(Path(__file__).with_name("presets_0.2.0.json").read_text())
SHRINKING = shrinking_cities().frame.query("population_2020 < population_2010")
TYPOLOGY = ["typology", "before=population_2010", "after=population_2020", "compare_sizes=[]"]


@pytest.mark.parametrize(
    ("preset", "words", "frame", "system"),
    [
        ("ecocity", ["grade"], eco_cities().frame.head(36), ECO_SYSTEM),
        ("shrinking", TYPOLOGY, SHRINKING.head(40), SHRINKING_SYSTEM),
    ],
)
def test_a_preset_keeps_its_numbers_with_an_outlier_and_gaps(cli, tmp_path, preset, words, frame, system):
    frame, names = frame.reset_index(drop=True), list(system["indicators"])
    frame.loc[4, names[0]] *= 40
    frame.loc[[7, 20], names[2]] = np.nan
    frame.loc[10, names[1:]] = np.nan
    frame.to_parquet("t.parquet")
    (tmp_path / "s.json").write_text(json.dumps(system))
    cli(*words, f"experiment={preset}/paper", "table=t.parquet", "indicators=s.json", "output_dir=out")
    for name, columns in RECORDED[preset].items():
        found = pd.read_csv(f"out/{name}.csv")[list(columns)]
        pd.testing.assert_frame_equal(found, pd.DataFrame(columns), check_dtype=False, rtol=0, atol=1e-9)
