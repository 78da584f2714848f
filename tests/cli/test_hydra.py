"""Hydra's own features, used from a folder outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from joblib.externals.loky import get_reusable_executor

from urbanlab.core.files import read_json

MODULE = '''
from urbanlab.models.perceptrons import Logistic


class Mine(Logistic):
    """Logistic regression under another name.

    Parameters
    ----------
    flavour : str
        Changes nothing.
    """

    def __init__(self, spec, flavour: str = "plain", **recipe):
        super().__init__(spec, **recipe)
'''
MINE = "defaults: [custom, _self_]\nname: mine\nnet: {_target_: mynet.Mine, width: 32}"
NET = """
from torch import nn


class Mine(nn.Sequential):
    def __init__(self, inputs, outputs, width):
        super().__init__(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))
"""


@pytest.fixture
def myconf(tmp_path, on_towns):
    files = {
        "model/brief.yaml": "defaults: [logistic, _self_]\nsteps: 7  # few, for a first look",
        "model/whole.yaml": "defaults: [/signature/mymodel.Mine@_here_, _self_]\n_target_: mymodel.Mine",
        "data/towns.yaml": "defaults: [table, _self_]\npath: towns.csv\ntarget: gdp\nlevels: 3\ntime: year",
        "experiment/look.yaml": "# @package _global_\n"
        "defaults: [{override /model: brief}, {override /data: towns}, _self_]\nsplit: {seed: '${seed}'}",
    }
    for name, text in files.items():
        (tmp_path / "myconf" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "myconf" / name).write_text(text)
    (tmp_path / "mymodel.py").write_text(MODULE)


def shown(cli, *words):
    return yaml.safe_load(cli("train", *words).output)


def saved(run):
    return yaml.safe_load(Path(run, "config.yaml").read_bytes())


@pytest.mark.parametrize(
    "words", [["--config-dir", "myconf"], ["-cd=myconf"], ["hydra.searchpath=[file://myconf]"]]
)
def test_the_users_folder_brings_models_data_and_experiments(cli, myconf, words):
    settings = shown(cli, *words, "experiment=look", "seed=4", "--cfg")
    assert (settings["model"]["steps"], settings["split"]["seed"]) == (7, 4)
    assert settings["data"]["path"] == str(Path("towns.csv").resolve())
    text = cli("train", *words, "model=brief", "--help").output
    assert all(part in text for part in (" brief ", " towns", " look ", "few, for a first look"))
    assert "Did you mean 'brief'" in cli("train", *words, "model=breif", fails=True).output


def test_the_users_signature_gives_options_help_and_checks(cli, myconf):
    words = "train", "--config-dir", "myconf", "model=whole"
    assert "Changes nothing." in cli(*words, "--help").output
    assert "model.flavour cannot be empty" in cli(*words, "model.flavour=null", fails=True).output
    assert shown(cli, *words[1:], "model.flavour=2019.10", "--cfg")["model"]["flavour"] == "2019.10"
    assert "mymodel" not in sys.modules


def test_a_file_that_has_the_name_of_ours_is_not_passed_over_in_silence(cli, myconf):
    Path("myconf/model/brief.yaml").rename("myconf/model/mlp.yaml")
    assert "Rename it" in cli("train", "--config-dir", "myconf", "model=mlp", "--cfg").output


def test_a_broken_file_gets_one_line(cli, myconf):
    Path("myconf/model/brief.yaml").write_text("a: [1\nb: 2")
    (line,) = cli("train", "--config-dir", "myconf", "model=brief", fails=True).output.splitlines()
    assert "brief.yaml" in line


def test_the_users_experiment_runs_in_a_sweep(cli, myconf):
    cli("train", "--config-dir", "myconf", "experiment=look", "-m", "seed=1,2", "hydra.sweep.dir=sweep")
    assert saved("sweep/seed-2")["split"]["seed"] == 2
    assert "test" in read_json(Path("sweep/seed-2/metrics.json"))


def test_workers_find_the_users_files_and_modules_and_give_the_results_of_one_process(cli, myconf):
    Path("myconf/model/mine.yaml").write_text(MINE)
    Path("mynet.py").write_text(NET)
    # Workers from an earlier test would stand in that test's folder.
    get_reusable_executor().shutdown()
    words = "hydra.searchpath=[myconf]", "data=towns", "trainer.max_epochs=2", "hydra/launcher=parallel"
    assert "Leaderboard" in cli("train", *words, "model=mine,logistic", "output_dir=sweep").output
    assert saved("sweep/model-mine")["model"]["net"]["width"] == 32
    cli("train", *words[:-1], "model=logistic", "output_dir=alone")
    parallel, alone = (pd.read_csv(f"{run}/predictions.csv") for run in ("sweep/model-logistic", "alone"))
    pd.testing.assert_frame_equal(parallel, alone, atol=1e-5)


def test_a_rehearsed_sweep_leaves_its_folder_to_the_real_one(cli, quick):
    words = *quick, "-m", "seed=1,2", "output_dir=sweep"
    assert "2 of 2 jobs ran" in cli(*words, "+trainer.fast_dev_run=true").output
    assert not list(Path("sweep").glob("*/FINISHED"))
    assert "spread" in cli(*words).output


def test_keys_are_removed_added_and_forced(cli):
    words = "~model.dropout", "+trainer.log_every_n_steps=3", "++seed=5", "++model.lr=0.5", "~logger"
    config = shown(cli, *words, "+trainer.callbacks=[{_target_: a.B, dirpath: 结果}]", "--cfg", "job")
    assert "dropout" not in config["model"]
    assert (config["trainer"]["log_every_n_steps"], config["seed"], config["model"]["lr"]) == (3, 5, 0.5)
    assert config["trainer"]["callbacks"] == [{"_target_": "a.B", "dirpath": "结果"}]


def test_cfg_shows_each_part_and_resolves_on_request(cli):
    words = "seed=3", "split.seed=${seed}"
    assert shown(cli, *words, "--cfg", "job")["split"]["seed"] == "${seed}"
    assert shown(cli, "--cfg", "job", "--resolve", *words, "-p", "split")["seed"] == 3
    assert list(hydras := shown(cli, "--cfg", "hydra", "--resolve", "hydra/launcher=slurm")) == ["hydra"]
    assert hydras["hydra"]["launcher"]["timeout_min"] == 60
    assert {"hydra", "model"} < shown(cli, "--cfg", "all").keys()


def test_a_column_that_looks_like_an_interpolation_stays_text(cli, towns):
    names = {"gdp": "${oc.env:HOME}", "noise": "${price}", "coast": "a ${b"}
    towns.rename(columns=names).to_csv("t.csv", index=False)
    data = "data=table", "data.path=t.csv", "data.target=${oc.env:HOME}", "data.levels=3"
    cli(
        "train",
        "model=logistic",
        "model.steps=5",
        *data,
        "-m",
        "data.drop=[${price}],[a ${b]",
        "output_dir=x",
    )
    jobs = read_json(Path("x/sweep.json"))["jobs"]
    assert [saved(f"x/{name}")["data"]["drop"] for name in jobs] == [["${price}"], ["a ${b"]]
    run = Path("x", next(iter(jobs)))
    (run / "FINISHED").unlink()
    cli("train", f"resume={run}")
    assert saved(run)["data"]["target"] == "${oc.env:HOME}"


def test_info_and_completion_work_in_a_real_shell(myconf, tmp_path):
    script = r"""
    urbanlab train --info defaults-tree
    eval "$(urbanlab -sc install=bash)"
    for COMP_LINE in "urbanlab tr" "urbanlab train -cd myconf -m model=mlp,bri" \
        "urbanlab train data=table data.ta"
    do
        words=($COMP_LINE); COMP_CWORD=$((${#words[@]} - 1)); COMP_POINT=${#COMP_LINE}
        hydra_bash_completion; echo "${COMPREPLY[*]}"
    done
    """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert "model: cnn_custom" in done.stdout, done.stderr
    assert done.stdout.splitlines()[-3:] == ["train", "model=mlp,brief", "data.target="]


def test_the_manuals_own_config_files_work(cli, towns):
    towns.rename(columns={"gdp": "income"}).to_excel("towns.xlsx", index=False)
    page = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text("utf-8")
    for text in re.findall(r"(?ms)^```yaml\n(.*?)^```", page):
        name = re.search(r"myconf/\S+", text)[0]
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    cli("train", "--config-dir", "myconf", "experiment=rates", "model.steps=5", "output_dir=sweep")
    assert saved("sweep/model.lr-0.01")["data"]["target"] == "income"
    Path("myconf/own.yaml").write_text("defaults: [train, _self_]\nseed: 9")
    assert shown(cli, "-cd", "myconf", "--config-name", "own", "model=mlp", "--cfg")["seed"] == 9
