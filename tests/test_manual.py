"""The manual's code, and the package as a stranger gets it."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from urbanlab.core.files import read_json

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))


def python(code, folder, package):
    environment = os.environ | {"PYTHONPATH": str(package)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_notebook_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("python.md")[0][1], names)
    metrics = names["run"].metrics
    assert metrics["test"]["accuracy"] > metrics["test_majority"]["accuracy"] + 0.2


def test_a_model_and_a_data_set_are_added_as_the_page_says(tmp_path):
    for folder in ("src", "conf"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    *files, (_, command) = blocks("architecture.md")
    for _, text in files:
        (tmp_path / text.splitlines()[0].removeprefix("# ")).write_text(text)
    python(
        f"from urbanlab.cli.main import run; assert run({command.split()[1:]}) == 0",
        tmp_path,
        tmp_path / "src",
    )
    assert read_json(tmp_path / "outputs/midwest/metrics.json")["test"]["roc_auc"] > 0.8


def test_the_wheel_runs_outside_the_checkout_and_without_the_geo_extra(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    code = """
import sys
sys.modules.update(dict.fromkeys(["geopandas", "shapely", "rasterio", "pyogrio"]))
from urbanlab.cli.main import run
from urbanlab.core.settings import CONF
assert CONF.parts[-3:] == ("site", "urbanlab", "conf")
for command in (
    "train -m model=logistic,mlp data=county5 trainer.max_epochs=1 output_dir=sweep",
    "compare runs=sweep",
    "grade screening=false",
    "typology",
    "efficiency",
):
    assert run(command.split()) == 0
assert run(["train", "model=logistic", "data=buildings"]) == 1
"""
    assert "[geo]" in python(code, tmp_path, tmp_path / "site")


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
