"""Scoring a finished run on new, labelled places."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import urbanlab
from urbanlab.core.files import read_json


@pytest.mark.parametrize("levels", ["3", "null"])
def test_the_training_file_scores_as_the_test_rows_did_since_the_others_are_known(cli, quick, levels):
    cli(*quick, f"data.levels={levels}", "output_dir=run")
    said = cli("evaluate", "run=run", "input=towns.csv", "output_dir=scored").output
    then, now = (read_json(Path(folder, "metrics.json")) for folder in ("run", "scored"))
    for key in ("test", "test_rival", "test_size"):
        assert now[key] == pytest.approx(then[key], rel=1e-4)
    assert "the run learned from them: 192 rows" in said
    assert len(pd.read_csv("scored/predictions.csv")) == 240
    assert "hold up on towns.csv?" in Path("scored/report.html").read_text("utf-8")


def test_a_number_is_cut_as_in_training_and_known_places_are_named(towns):
    run = urbanlab.fit(towns[:160], "gdp", levels=3, model="pnn", id="town", time="year")
    later = towns[160:].rename(columns={"gdp": "output"})
    later = later.assign(output=later["output"].mask(later.index == 160))
    result = urbanlab.evaluate(run, later, target="output")
    cuts = np.quantile(towns["gdp"][:160], [1 / 3, 2 / 3])
    right = (run.predict(later)["prediction"] == np.searchsorted(cuts, later["output"]))[1:]
    assert result.metrics["test"]["accuracy"] == pytest.approx(right.mean())
    assert result.predictions["split"].tolist() == ["unused"] + ["test"] * 79
    assert "have an id that was in training" in result.metrics["notice"]


def test_what_cannot_be_scored_is_explained(towns):
    run = urbanlab.fit(towns.drop(columns="gdp"), "coast", model="pnn", id="town", time="year", split="all")
    new = towns.assign(wage=towns["wage"] + 1)
    for table, message in (
        (towns, "learned from every labelled row"),
        (new.drop(columns="coast"), "lacks the target 'coast'"),
        (new.assign(coast="maybe"), "knows no class maybe"),
    ):
        with pytest.raises(urbanlab.UserError, match=message):
            urbanlab.evaluate(run, table)


def test_buildings_are_scored_against_another_citys_venues(cli):
    from urbanlab.geo.buildings.simulated import simulated_city

    for name, seed in {"one": 3, "other": 4}.items():
        for layer in ("buildings", "venues"):
            simulated_city(side=7, seed=seed)[layer].to_parquet(f"{name}_{layer}.parquet")
    city = "data.buildings=one_buildings.parquet", "data.venues=one_venues.parquet", "data.block=125"
    cli("train", "model=logistic", "model.steps=40", "data=buildings", *city, "output_dir=run")
    words = "evaluate", "run=run", "input=other_buildings.parquet"
    assert "venues=" in cli(*words, fails=True).output
    cli(*words, "venues=other_venues.parquet", "output_dir=scored")
    assert read_json(Path("scored/metrics.json"))["test"]["roc_auc"] > 0.6
    assert 'class="map"' in Path("scored/report.html").read_text("utf-8")
