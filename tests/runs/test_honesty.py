import numpy as np
import pandas as pd
import pytest
import torch

import urbanlab
from urbanlab.core.files import read_json
from urbanlab.methods.evaluation.calibration import best_threshold


def fit(frame, model="mlp", **options):
    trainer = {"max_epochs": 3}
    return urbanlab.fit(
        frame, "gdp", levels=3, id="town", time="year", model=model, trainer=trainer, **options
    )


@pytest.mark.parametrize("model", ["cnn_custom", "ordinal_ensemble", "lightgbm"])
def test_changing_the_test_rows_indicators_changes_nothing_that_is_fitted(towns, model):
    first = fit(towns, model)
    tested = first.predictions["split"] == "test"
    changed = towns.copy()
    changed.loc[tested, ["people", "wage", "noise", "coast"]] = [-1e9, np.nan, 1e6, "island"]
    second = fit(changed, model)
    learned = "trees.txt" if model == "lightgbm" else "weights.pt"
    for name in ("model/fitted.json", f"model/{learned}"):
        assert (first.folder / name).read_bytes() == (second.folder / name).read_bytes()
    assert not first.predictions[tested].equals(second.predictions[tested])


def test_the_seed_decides_the_model_and_not_the_split(towns):
    first, again, other = (fit(towns, seed=seed).predictions for seed in (0, 0, 1))
    pd.testing.assert_frame_equal(first, again)
    assert list(first["split"]) == list(other["split"])
    assert not first["p_0"].equals(other["p_0"])


def test_a_disguised_target_is_named_and_left_out_unless_kept(cli, quick, towns, tmp_path):
    towns.assign(gdp_rank=towns["gdp"].rank()).to_csv("towns.csv", index=False)
    assert "in disguise: gdp_rank" in cli(*quick, "output_dir=a").output
    assert "gdp_rank" not in (tmp_path / "a/model/fitted.json").read_text()
    cli(*quick, "data.keep=[gdp_rank]", "output_dir=b")
    assert "gdp_rank" in (tmp_path / "b/model/fitted.json").read_text()


def test_cross_validation_predicts_each_row_once_with_a_model_that_never_saw_it(towns):
    run = fit(towns.assign(part=np.tile(np.arange(80) % 2, 3)), split={"name": "kfold", "column": "part"})
    predictions = run.predictions
    assert set(predictions["split"]) == {"test"}
    assert list(predictions["fold"]) == list(np.tile(np.arange(80) % 2, 3))
    assert run.metrics["test"]["accuracy"] == pytest.approx(
        (predictions["target"] == predictions["prediction"]).mean()
    )
    medians = read_json(run.folder / "fold-0/fitted.json")["transform"]["medians"]
    assert medians[0] == towns["people"][predictions["fold"] == 1].median()


def test_split_all_trains_on_every_row_and_claims_no_test_score(towns):
    run = fit(towns, split="all")
    assert "test" not in run.metrics
    assert run.metrics["rows_per_epoch"] == len(towns)
    assert run.predict(towns, coverage=0.9)["set_size"].between(1, 3).all()


def test_simulated_results_say_so_everywhere(cli, tmp_path):
    output = cli(
        "train", "model=logistic", "model.steps=8", "data=county5", "-m", "seed=1,2", "output_dir=s"
    ).output
    assert "simulated" in output
    shown = [path for suffix in ("csv", "html", "svg") for path in tmp_path.rglob(f"*.{suffix}")]
    for path in [*shown, tmp_path / "s/seed-1/metrics.json"]:
        assert all(word in path.read_text("utf-8") for word in ("simulated", "data.source=xu2023")), path
    assert read_json(tmp_path / "s/seed-1/metrics.json")["source"] == "simulated"


@pytest.mark.parametrize("rows", [12, 129])
def test_awkward_tables_train(towns, rows):
    frame = pd.concat([towns] * 2, ignore_index=True).head(rows).assign(town=range(rows), same=1.0, year=2020)
    frame["gdp"] = [2, 2, *np.arange(rows - 2) % 2]
    frame.loc[3, "wage"] = np.nan
    split = {"name": "all", "val": 0.0}
    run = urbanlab.fit(frame, "gdp", model={"name": "cnn_custom", "steps": 2}, split=split)
    assert run.metrics["rows_per_epoch"] == rows
    weights = torch.load(run.folder / "model/weights.pt", weights_only=True)
    assert [int(count) for name, count in weights.items() if name.endswith("num_batches_tracked")] == [2] * 3


def test_a_folder_belongs_to_its_exact_rows_and_split(towns, tmp_path):
    def with_sides(turn, frame=towns):
        sides = np.where((np.arange(240) % 80 + turn) % 4, "train", "test")
        split = {"name": "holdout", "column": "side"}
        return fit(frame.assign(side=sides), "logistic", split=split, output_dir=tmp_path / "run")

    first = with_sides(0).predictions
    with pytest.raises(urbanlab.UserError, match="another split"):
        with_sides(1)
    with pytest.raises(urbanlab.UserError, match="has changed"):
        with_sides(0, towns.assign(year=towns["year"] + 1))
    pd.testing.assert_frame_equal(with_sides(0).predictions, first)


def test_each_fold_takes_its_threshold_from_its_own_validation_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(900, 2)), columns=["risk", "noise"]).assign(
        fold=np.arange(900) % 3
    )
    frame["flood"] = np.where(frame["risk"] + random.normal(size=900) > 1.8, "yes", "no")
    options = {"rare_event": True, "id": False, "split": {"name": "kfold", "column": "fold"}}
    run = urbanlab.fit(frame, "flood", model={"name": "logistic", "steps": 20}, **options)
    validation = pd.read_csv(run.folder / "validation.csv")
    for fold, rows in run.predictions.groupby("fold"):
        own = validation[validation["fold"] == fold]
        assert not set(own["id"].astype(str)) & set(rows["id"])
        threshold = read_json(run.folder / f"fold-{fold}/fitted.json")["threshold"]
        assert threshold == pytest.approx(best_threshold(own["p_yes"], own["target"] == "yes"), rel=1e-4)
        assert ((rows["p_yes"] >= threshold) == (rows["prediction"] == "yes")).mean() > 0.99
    assert (run.metrics["judged_by"], run.metrics["test_majority"]["roc_auc"]) == ("roc_auc", 0.5)
