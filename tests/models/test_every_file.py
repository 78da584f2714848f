"""A new model or preset is tested here with no new test."""

import shutil

import numpy as np
import pandas as pd
import pytest
import torch

from urbanlab.config import choices, node
from urbanlab.config.composer import Composer
from urbanlab.config.space import Space
from urbanlab.core.files import read_json
from urbanlab.core.spec import DataSpec
from urbanlab.runs.catalogue import build_data, build_model, model_class
from urbanlab.runs.fitting.fit import train_model
from urbanlab.runs.job import Job, TrainerOptions
from urbanlab.tables.splits import Split

ONE_STEP = "trainer.max_epochs=1", "trainer.limit_train_batches=1"
PRESETS = Composer("train").choices("experiment")
OURS = [name for name in choices("model") if name not in {"custom", "sklearn"}]


@pytest.mark.parametrize("name", OURS)
def test_a_model_trains_saves_loads_and_predicts(name, cli, on_towns, tmp_path, request):
    kind = model_class(node("model", name))
    if kind.view == "table":
        data, new = on_towns, ["input=towns.csv"]
    else:
        data, new = request.getfixturevalue("on_village")
    cli("train", f"model={name}", *data, *ONE_STEP, "output_dir=run")
    shutil.move("run", "moved")
    for weights in tmp_path.glob("moved/**/*.pt"):
        torch.load(weights, weights_only=True)
    assert (tmp_path / "moved/report.html").exists()
    if name == "dcgan":
        cli("predict", "run=moved", "rows=3", "output=drawn.csv")
        assert list(pd.read_csv("drawn.csv")["target"].value_counts()) == [3, 3, 3]
        return
    cli("predict", "run=moved", *new, "output=again.csv")
    during, again = pd.read_csv("moved/predictions.csv"), pd.read_csv("again.csv")
    assert list(again["id"]) == list(during["id"])
    assert (again["prediction"] == during["prediction"]).mean() > 0.98
    np.testing.assert_allclose(again.filter(like="p_"), during.filter(like="p_"), atol=0.02)


@pytest.mark.parametrize("name", ["logistic", "mlp", "lstm", "lightgbm", "ordinal_ensemble"])
def test_a_model_learns_and_names_the_indicators_that_matter(name, cli, on_towns, tmp_path):
    cli("train", f"model={name}", *on_towns, "trainer.max_epochs=40", "output_dir=run")
    assert read_json(tmp_path / "run/metrics.json")["test"]["accuracy"] > 0.65
    assert set(pd.read_csv("run/importance.csv")["indicator"][:2]) == {"people", "wage"}


@pytest.mark.parametrize(
    "options",
    [
        ["model=cnn_custom", "model.weight_decay=0.1", "model.batch_size=32"],
        ["model=vit"],
        ["model=vgg11", "model.width=0.06", "model.lr=0.003"],
    ],
    ids=lambda options: options[0],
)
def test_a_model_of_pictures_learns(options, cli, on_towns, tmp_path):
    cli("train", *options, *on_towns, "model.steps=40", "model.bf16=false", "output_dir=run")
    metrics = read_json(tmp_path / "run/metrics.json")
    assert metrics["test"]["accuracy"] > 0.65 > 0.45 > metrics["test_majority"]["accuracy"]


@pytest.mark.parametrize("name", ["logistic", "mlp", "lightgbm", "ordinal_ensemble", "grnn", "pnn"])
def test_a_model_predicts_a_number_in_its_own_units(name, cli, on_towns, towns):
    cli("train", f"model={name}", *on_towns, "data.levels=null", "trainer.max_epochs=60", "output_dir=run")
    cli("predict", "run=run", "input=towns.csv", "coverage=0.8", "explain=1", "output=out.csv")
    tested = pd.read_csv("run/predictions.csv")["split"] == "test"
    out, truth = pd.read_csv("out.csv")[tested], towns["gdp"][tested]
    assert np.log(out["prediction"] / truth).abs().mean() < 0.5 * np.log(truth / truth.median()).abs().mean()
    assert truth.between(out["lower"], out["upper"]).mean() > 0.5
    assert out["driver_1"].isin(["people", "wage"]).mean() > 0.8


def test_the_ensemble_learns_classes_whose_numbers_are_no_order(cli, tmp_path):
    points = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (400, 10))).add_prefix("x")
    points.assign(kind=(points["x0"] > 0) + 2 * (points["x0"] * points["x1"] > 0)).to_csv(
        "t.csv", index=False
    )
    cli(
        "train",
        "model=ordinal_ensemble",
        "model.steps=120",
        "data=table",
        "data.path=t.csv",
        "data.target=kind",
        "output_dir=run",
    )
    assert read_json(tmp_path / "run/metrics.json")["test"]["accuracy"] > 0.85


@pytest.mark.parametrize("model", ["cnn_custom", "mlp"])
def test_the_published_recipe_has_torchs_own_start_and_random_batches_and_suits_another_model(model):
    options = {"experiment": "xu2023/county10", "model": model}
    built = build_model(Composer("train").settings(options)["model"], DataSpec(49, 100, ("a", "b")))
    assert (len(built.parameter_groups()), built.feed.stratify) == (1, False)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_composes_and_takes_a_step(name, cli, tmp_path):
    if verb := {"shrinking/paper": "typology"}.get(name):
        cli(verb, f"experiment={name}", "output_dir=run")
        assert (tmp_path / "run/types.csv").exists()
        return
    verb = "augment" if name.endswith("augment") else "train"
    space = Space.of(Composer(verb), {"experiment": name}, sweeping=False)
    if members := space.swept.get("experiment"):
        assert set(members) <= set(PRESETS)
        return
    settings = Composer(verb).settings(space.fixed | {key: values[-1] for key, values in space.swept.items()})
    if "source" in settings["data"]:
        settings["data"]["source"] = "simulated"
    data = build_data(settings["data"], settings["split"])
    train, none = data.split.train, data.split.val[:0]
    data = data.on(Split(train[:: len(train) // 4][:4], none, none))
    trained = train_model(data, Job(settings["model"], trainer=TrainerOptions(max_epochs=1)), None)
    torch.manual_seed(0)
    untrained = build_model(settings["model"], data.spec)
    # Batch norm's buffers move with no step of the optimiser, so they do not count. The PNN has only buffers.
    pairs = zip(*(list(each.parameters()) or each.buffers() for each in (trained, untrained)), strict=True)
    moved = [not torch.equal(after, before) for after, before in pairs]
    # With a network for each class, four rows move only a few.
    assert np.mean(moved) > 0.25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["model=timm", "model.backbone=resnet81"], "Did you mean 'resnet18'"),
        (["model=timm", "model.backbone=hf-hub:someone/model"], "unknown model.backbone"),
        (["model=footprint_field"], "needs data=buildings"),
    ],
)
def test_a_model_that_cannot_run_says_why_in_a_sentence(cli, on_towns, options, message):
    assert message in cli("train", *on_towns, *options, fails=True).output.splitlines()[-1]
