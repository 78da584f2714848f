import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from urbanlab.cli.arguments import VERBS

AWKWARD = [
    "城市 数据/2020=final, v2.xlsx",
    "地区生产总值(亿元)",
    "it's 100%",
    "2019_2020",
    "007",
    "a\\b",
    "GDP [m]",
]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_needs_only_the_shells_quoting(cli, text):
    listed = "" if "," in text else text
    settings = yaml.safe_load(
        cli("train", "data=table", f"data.target={text}", f"data.drop=[备注,{listed}]", "--cfg").output
    )
    assert settings["data"]["target"] == text
    assert settings["data"]["drop"] == ["备注", *filter(None, [listed])]


def test_an_awkward_path_and_column_work_in_a_sweep(cli, towns):
    path, target = Path(AWKWARD[0]), AWKWARD[1]
    path.parent.mkdir()
    towns.rename(columns={"gdp": target}).to_excel(path, index=False)
    data = "data=table", f"data.path={path}", f"data.target={target}", "data.levels=3"
    cli("train", "model=logistic", "-m", *data, "model.steps=5", "seed=0,1", "output_dir=结果 a=b, c")
    assert Path("结果 a=b, c/seed-0/report.html").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["trian"], "Did you mean 'train'"),
        (["train", "model=cnn_custm"], "Did you mean 'cnn_custom'"),
        (["train", "-m", "model=mlp,vitt"], "Did you mean 'vit'"),
        (["train", "modle=mlp"], "Did you mean 'model'"),
        (["train", "trainer.max_epoch=3"], "Did you mean 'trainer.max_epochs'"),
        (["train", "seed=1,2"], "add -m"),
        (["train", "data.path=x.csv"], "add data=table"),
        (["train", "split.val=null"], "cannot be empty"),
        (["train", "split=null"], "needs a split"),
        (["train", "~model._target_"], "cannot be removed"),
        (["train", "hydra.searchpath=[nowhere]"], "nowhere is not available"),
        (["train", "--config-dir", "nowhere"], "no folder nowhere"),
        (["train", "seed=-1"], "whole number"),
        (["train", "model.lr=fast"], "must be a number"),
        (["train", "--seed=1"], "write seed=1"),
        (["train", "data=table", "data.path=nowhere.csv", "data.target=x"], "nowhere.csv"),
        (["train", "resume=nowhere"], "no run folder nowhere"),
        (["train", "lr=0.1"], "Did you mean 'model.lr'"),
        (["train", "model=cnn"], "Did you mean 'cnn_custom'"),
        (["train", "split.folds=3"], "add split=kfold"),
        (["train", "experiment=shrinking/paper"], "is for typology"),
        (["train", "-m", "hydra/launcher=paralel"], "Did you mean 'parallel'"),
        (["compare", "runs=."], "no finished run"),
        (["-m", "train", "modle=mlp"], "Did you mean 'model'"),
        (["predict", "input=new.csv"], "needs run="),
        (["predict", "-m", "run=a,b", "output=x.csv"], "give output_dir="),
        (["train", "data=table", "data.path=x.csv", "data.ordered=no"], "true or false or a list"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(cli, words, message):
    (line,) = cli(*words, fails=True).output.splitlines()
    assert message in line
    assert not list(Path().glob("outputs/*"))


def test_help_and_mistakes_import_nothing_heavy():
    code = f"""
import sys
from urbanlab.cli.main import run
assert [run([verb, "--help"]) for verb in {VERBS}] == [0] * {len(VERBS)}
assert run(["train", "model.lrr=1"]) == run(["train", "-m", "model.lrr=1,2"]) == 1
assert not {{"torch", "lightning", "torchmetrics", "timm", "wandb", "pandas"}} & sys.modules.keys()
"""
    assert (
        "cnn_custom"
        in subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    )


def test_a_mistake_in_the_table_or_the_run_does_not_wait_for_torch(on_towns, tmp_path):
    code = f"""
import sys
from urbanlab.cli.main import run
for verb in ("train", "augment"):
    assert run([verb, *{on_towns}, "data.target=gpd"]) == 1
assert run(["train", "data=buildings", "data.buildings=towns.csv", "data.target=gdp"]) == 1
assert run(["predict", "run=nowhere", "input=towns.csv"]) == 1
assert "torch" not in sys.modules
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True, text=True
    )
    assert "Did you mean 'gdp'" in done.stderr


def test_help_names_the_choices_made_and_only_the_verbs_own_presets(cli):
    assert "model=vit, of:" in cli("train", "model=vit", "--help").output
    for verb, presets in {"grade": "ecocity/paper", "typology": "shrinking/paper"}.items():
        assert f"experiment=null, of: {presets}\n" in cli(verb, "--help").output


def test_a_huge_input_is_refused_before_it_is_read(cli):
    with Path("huge.csv").open("wb") as sparse:
        sparse.truncate(10**12)
    assert "the limit is 6 GB" in cli("train", "data=table", "data.path=huge.csv", fails=True).output
