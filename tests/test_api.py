"""The functions for notebooks, beside the commands that they stand for."""

import numpy as np
import pandas as pd
import pytest

import urbanlab

LOGISTIC = {"name": "logistic", "steps": 30}
ROLES = {"levels": 3, "time": "year"}


def test_fit_and_compare_give_what_the_commands_give(cli, quick, towns):
    cli(*quick, "output_dir=run")
    run = urbanlab.fit(towns, "gdp", model=LOGISTIC, **ROLES)
    pd.testing.assert_frame_equal(run.predictions, urbanlab.Run("run").predictions, atol=1e-4)
    other = urbanlab.fit(towns, "gdp", model="pnn", **ROLES)
    board = urbanlab.compare(run, other, score="macro_f1").leaderboard.set_index("model")["mean"]
    assert board.to_dict() == pytest.approx(
        {each.metrics["model"]: each.metrics["test"]["macro_f1"] for each in (run, other)}
    )


def test_augment_returns_its_rows_and_a_run_that_predicts(towns):
    result = urbanlab.augment(
        towns, "gdp", model=LOGISTIC, generator={"steps": 10}, judge=None, baselines=[], amount=1, **ROLES
    )
    assert list(result.generated) == ["people", "wage", "noise", "coast", "target"]
    assert set(result.generated["target"]) == set(result.run.predict(towns)["prediction"]) == {0, 1, 2}
    assert result.verdict == result.run.metrics["augmentation"]["verdict"]


def test_what_is_no_table_or_no_name_is_explained(towns):
    with pytest.raises(urbanlab.UserError, match="not a ndarray"):
        urbanlab.fit(np.ones((20, 3)), "gdp")
    with pytest.raises(urbanlab.UserError, match="name of a column"):
        urbanlab.fit(towns, towns["gdp"])
    with pytest.raises(urbanlab.UserError, match="Did you mean 'steps'"):
        urbanlab.fit(towns, "gdp", model={"name": "mlp", "step": 3})
