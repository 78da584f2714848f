"""Real tables for `augment`, and its stages over five folds. Each fold is kept, so a benchmark can go on."""

import shutil
from collections.abc import Sequence
from typing import Any

import pandas as pd

from benchmarks.harness import ROOT, real_data
from urbanlab.config import node
from urbanlab.data import TableDataModule
from urbanlab.runs.job import Job
from urbanlab.studies.augment.gains import gains, held_out_predictions
from urbanlab.studies.augment.options import AugmentOptions
from urbanlab.studies.augment.stages import Stages
from urbanlab.tables.plans import kfold

FOLDS, SEEDS = range(5), range(3)
KEPT = ROOT / "outputs" / "benchmark-augment"
# A case's own options of CNNCustom.
MODELS = {"plain": {"near_linear": False, "stratify": False}}
TITLES = {
    "growth": "Census 2010: growth to 2020",
    "region": "Census 2010: region",
    "midwest": "Midwest counties: poverty",
    "california": "California: house value",
    "panel": "Chinese cities, 2000 to 2023: CO₂",
}


def table(name: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows, and the parts that their columns play."""
    data = real_data()
    if name in ("counties", "plain"):
        roles = {"target": "level10", "id": "county", "plan": kfold(column="fold")}
        return pd.read_csv(data / "xu2023/counties.csv").drop(columns="level5"), roles
    if name == "midwest":
        from plotnine.data import midwest

        others = [column for column in midwest if "pov" in column and column != "percbelowpoverty"]
        return midwest.drop(columns=["county", "category", *others]), {
            "target": "percbelowpoverty",
            "id": "PID",
        }
    if name == "california":
        roles = {"target": "median_house_value", "id": False, "coordinates": False}
        return pd.read_csv(data / "california/housing.csv"), roles
    if name == "panel":
        cities = pd.read_csv(data / "china_panel/cities.csv").drop(columns=["city", "province"])
        return cities.dropna(subset="co2"), {"target": "co2", "id": "code", "time": "year"}
    census = pd.read_csv(data / "china_census/indicators_2010.csv").drop(columns=["name", "province"])
    if name == "growth":
        people = pd.read_csv(data / "china_census/population.csv")
        census = census.merge(
            people[["code"]].assign(growth=people.eval("population_2020 / population_2010"))
        )
    return census, {"target": name, "id": "code"}


def stages_of(name: str, levels: int | None, fold: int, seed: int, **options: Any) -> Stages:
    """The stages of `augment` on one of five folds."""
    frame, roles = table(name)
    data = TableDataModule(frame, **{"plan": kfold()} | roles, levels=levels).folds()[fold]
    chosen = AugmentOptions(node("generator", "dcgan"), **options)
    job = Job(node("model", "cnn_custom") | MODELS.get(name, {}), seed)
    return Stages(data, job, chosen, KEPT / f"{name}-{levels}-{fold}-{seed}")


def held_out(name: str, levels: int | None, fold: int, seed: int, baselines: Sequence[str]) -> pd.DataFrame:
    path = KEPT / f"{name}-{levels}-{fold}-{seed}.parquet"
    if not path.exists():
        stages = stages_of(name, levels, fold, seed, baselines=baselines, gan_train=False)
        held_out_predictions(stages.methods(), stages.data.places, stages.held_out).to_parquet(path)
        shutil.rmtree(stages.folder)
    return pd.read_parquet(path)


def measured(name: str, levels: int | None, baselines: Sequence[str], seeds: range = SEEDS) -> pd.DataFrame:
    """The table of gains over every fold and seed."""
    runs = [
        pd.concat([held_out(name, levels, fold, seed, baselines) for fold in FOLDS], ignore_index=True)
        for seed in seeds
    ]
    target = stages_of(name, levels, 0, 0).target
    return gains(runs, ["accuracy", "macro_f1"] if target.classes else ["r2"], target.classes, target.ordered)
