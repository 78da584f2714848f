"""Run folders of every released format, made on a simulated table and stored without their figures."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.reports.run import write_run_report
from urbanlab.runs.folder import FORMAT

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("*/*/")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_stored_run_predicts_what_it_did_and_its_report_is_drawn_again(folder, tmp_path):
    run = urbanlab.Run(shutil.copytree(folder, tmp_path / "run"))
    now, then = run.predict(folder.parent / "simulated.csv"), run.predictions
    pd.testing.assert_series_equal(now["prediction"].astype(str), then["prediction"].astype(str))
    np.testing.assert_allclose(now.filter(like="p_"), then.filter(like="p_"), atol=1e-4)
    write_run_report(run.folder)
    assert run.metrics["model"] in (run.folder / "report.html").read_text("utf-8")


def test_every_format_has_stored_runs():
    assert {path.name for path in STORED.iterdir()} == {f"format-{number + 1}" for number in range(FORMAT)}
