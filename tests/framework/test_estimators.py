"""scikit-learn's contract."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import urbanlab
from urbanlab.estimators import (
    SOFM,
    GRNNRegressor,
    OrdinalEnsembleClassifier,
    OrdinalEnsembleRegressor,
    PNNClassifier,
)

QUICK = {"steps": 25, "folds": 2, "lr": 0.03}
COLUMNS = ["people", "wage", "noise", "coast"]


@parametrize_with_checks(
    [
        OrdinalEnsembleClassifier(**QUICK),
        OrdinalEnsembleRegressor(**QUICK),
        PNNClassifier(),
        GRNNRegressor(),
        SOFM(epochs=8),
    ]
)
def test_scikit_learns_own_checks_pass_with_no_exception(estimator, check):
    check(estimator)


def test_a_search_over_a_pipeline_finds_the_better_width_and_leaves_no_file(towns, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    search = GridSearchCV(
        make_pipeline(SimpleImputer(), GRNNRegressor()), {"grnnregressor__sigma": [30.0, 0.3]}, cv=2
    )
    search.fit(towns[["people", "wage"]], np.log(towns["gdp"]))
    assert search.best_params_ == {"grnnregressor__sigma": 0.3}
    assert not list(Path().iterdir())


def test_a_frame_with_text_and_gaps_is_learned_and_the_pickle_predicts_alike(towns):
    frame, rich = towns[COLUMNS].copy(), np.where(towns["coast"] == "yes", "port", "inland")
    frame.loc[::7, "wage"] = np.nan
    state = torch.get_rng_state()
    model = OrdinalEnsembleClassifier(**QUICK).fit(frame, rich, groups=towns["town"])
    assert torch.equal(state, torch.get_rng_state())
    assert model.score(frame, rich) == 1
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict_proba(frame), model.predict_proba(frame)
    )
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[COLUMNS[::-1]])


def test_an_ordered_categorical_is_learned_in_its_order_and_reported_in_the_sorted_one(towns):
    tiers = pd.qcut(towns["gdp"], 3, labels=["low", "mid", "high"])
    by_name, by_code = (
        OrdinalEnsembleClassifier(**QUICK).fit(towns[COLUMNS], y) for y in (tiers, tiers.cat.codes)
    )
    assert list(by_name.classes_) == ["high", "low", "mid"]
    np.testing.assert_allclose(
        by_name.predict_proba(towns[COLUMNS])[:, [1, 2, 0]], by_code.predict_proba(towns[COLUMNS])
    )


@pytest.mark.parametrize(
    ("estimator", "model"),
    [(OrdinalEnsembleRegressor(**QUICK), {"name": "ordinal_ensemble", **QUICK}), (GRNNRegressor(), "grnn")],
)
def test_an_estimator_is_the_model_of_a_run(towns, estimator, model):
    run = urbanlab.fit(towns, "gdp", id="town", time="year", model=model, split={"name": "all", "val": 0.0})
    estimator.fit(towns[COLUMNS], towns["gdp"], groups=towns["town"])
    np.testing.assert_allclose(estimator.predict(towns[COLUMNS]), run.predictions["prediction"], rtol=1e-3)


def test_a_code_is_known_again_in_rows_without_a_gap():
    frame = pd.DataFrame({"zone": pd.Categorical([1, 2, None] * 5)})
    model = GRNNRegressor(sigma=0.1).fit(frame, [10.0, 20.0, 30.0] * 5)
    np.testing.assert_allclose(model.predict(frame[:2]), [10, 20], rtol=1e-3)


def test_a_wrong_parameter_is_a_value_error():
    with pytest.raises(ValueError, match="folds must be a whole number"):
        OrdinalEnsembleRegressor(folds=1).fit(np.eye(5), np.arange(5))
