import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import urbanlab
from urbanlab.core.files import read_json


@pytest.fixture
def run(cli, quick):
    cli(*quick, "output_dir=run")
    return Path("run")


def test_columns_are_matched_by_name_and_rows_keep_their_order(cli, run, towns):
    shuffled = towns.sample(frac=1, random_state=0).drop(columns="gdp").assign(extra="x").iloc[:, ::-1]
    shuffled.rename(columns={"wage": " WAGE "}).to_excel("new.xlsx", index=False)
    cli("predict", "run=run", "input=new.xlsx", "output=out.csv")
    out, during = pd.read_csv("out.csv"), pd.read_csv("run/predictions.csv").loc[shuffled.index]
    assert list(out["id"]) == list(shuffled["town"])
    np.testing.assert_allclose(out.filter(like="p_"), during.filter(like="p_"), atol=1e-5)


def test_a_missing_column_is_named_and_no_file_is_overwritten(cli, run, towns):
    towns.drop(columns="wage").to_csv("new.csv", index=False)
    assert "wage" in cli("predict", "run=run", "input=new.csv", "output=out.csv", fails=True).output
    assert not Path("out.csv").exists()
    before = Path("towns.csv").read_bytes()
    assert "exists" in cli("predict", "run=run", "input=towns.csv", "output=towns.csv", fails=True).output
    assert Path("towns.csv").read_bytes() == before


def test_classes_and_ids_keep_the_users_text(towns):
    frame = towns.assign(
        town=[f"{n % 80:05}" for n in range(240)], gdp=np.tile(["高", "=1+1", "<b>x</b>"], 80)
    )
    run = urbanlab.fit(frame, "gdp", id="town", model={"name": "logistic", "steps": 5})
    assert list(run.predictions["id"]) == list(frame["town"])
    assert list(run.predictions["target"]) == list(frame["gdp"])
    assert {"p_高", "p_=1+1"} < set(run.predict(frame))
    assert "<b>" not in (run.folder / "report.html").read_text("utf-8")


def test_other_spellings_are_the_same_and_other_units_are_named(cli, run, towns):
    towns.assign(coast=towns["coast"].str.upper()).to_csv("upper.csv", index=False)
    assert "Warning" not in cli("predict", "run=run", "input=upper.csv", "output=a.csv").output
    np.testing.assert_allclose(
        pd.read_csv("a.csv")["p_0"], pd.read_csv(run / "predictions.csv")["p_0"], atol=1e-5
    )
    towns.assign(wage=towns["wage"] * 1e4).to_csv("units.csv", index=False)
    words = "predict", "run=run", "input=units.csv", "output=b.csv"
    assert "column 'wage' is about 10,000 times as large" in cli(*words, fails=True).output
    cli(*words, "check_units=false")


def test_a_dataframes_types_are_respected(towns):
    quick = {"model": {"name": "logistic", "steps": np.int64(5)}, "id": "town"}
    tiers = towns.assign(
        gdp=pd.qcut(towns["gdp"], 3, labels=["low", "mid", "high"]), zone=pd.Categorical([1, 2, 9] * 80)
    )
    run = urbanlab.fit(tiers, "gdp", **quick)
    assert list(run.predict(tiers).filter(like="p_")) == ["p_low", "p_mid", "p_high"]
    assert read_json(run.folder / "model/fitted.json")["transform"]["categories"]["zone"] == ["1", "2", "9"]
    rich = towns.assign(gdp=towns["gdp"] > towns["gdp"].median())
    assert (urbanlab.fit(rich, "gdp", **quick).predict(rich)["prediction"] == rich["gdp"]).mean() > 0.7


def test_sets_cover_new_places_and_drivers_point_the_right_way():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 3)), columns=["up", "down", "hidden"])
    frame["level"] = np.digitize(frame["up"] - frame["down"] + frame.pop("hidden"), [-2, -0.6, 0.6, 2])
    run = urbanlab.fit(frame[:6000], "level", model={"name": "logistic", "steps": 60})
    new = frame[6000:]
    out = run.predict(new, coverage=0.9, explain=1)
    covered = [str(level) in held.split("|") for level, held in zip(new["level"], out["set"], strict=True)]
    assert np.mean(covered) == pytest.approx(0.9, abs=0.03)
    pushed = np.where(out["driver_1"] == "up", new["up"], -new["down"])
    assert (np.sign(pushed) == np.sign(out["effect_1"])).mean() > 0.98


class Payload:
    def __reduce__(self):
        return os.mkdir, ("was_run",)


def test_a_strangers_folder_runs_no_code(cli, run):
    command = "predict", "run=run", "input=towns.csv", "output=out.csv"
    config = (run / "config.yaml").read_text()
    (run / "config.yaml").write_text(config.replace("urbanlab.models.perceptrons.Logistic", "os.mkdir"))
    assert "refused" in cli(*command, fails=True).output
    (run / "config.yaml").write_text(config + "x: !!python/object/apply:os.mkdir [was_run]\n")
    cli(*command, fails=True)
    (run / "config.yaml").write_text(config)
    torch.save(Payload(), run / "model/weights.pt")
    assert "not loaded" in cli(*command, fails=True).output
    (run / "model/weights.pt").rename(run / "model/last.ckpt")
    for name in ("FINISHED", "model/fitted.json"):
        (run / name).unlink()
    assert "not loaded" in cli("train", "resume=run", fails=True).output
    assert not Path("was_run").exists()


def test_a_later_format_is_refused_by_name(cli, run):
    (run / "config.yaml").write_text((run / "config.yaml").read_text().replace("format: 2", "format: 99"))
    assert "later urbanlab" in cli("predict", "run=run", "input=towns.csv", fails=True).output


@pytest.mark.parametrize(("model", "absent"), [("lightgbm", "torch"), ("ordinal_ensemble", "lightning")])
def test_a_fitted_model_predicts_without_the_libraries_that_trained_it(cli, on_towns, model, absent):
    cli("train", f"model={model}", *on_towns, "trainer.max_epochs=1", "output_dir=run")
    words = ["predict", "run=run", "input=towns.csv", "coverage=0.9", "explain=1"]
    code = (
        f"import sys; from urbanlab.cli.main import run; sys.exit(run({words}) or {absent!r} in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
