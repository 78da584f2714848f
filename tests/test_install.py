"""The package as a stranger gets it: in an environment of its own, which only borrows the libraries."""

import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = """
import sys
sys.modules.update(dict.fromkeys(["geopandas", "shapely", "rasterio", "pyogrio", "pyproj"]))
from urbanlab.cli.main import run
from urbanlab.config.sources import CONF
assert CONF.is_relative_to(sys.prefix)
for command in (
    "train -m model=logistic,mlp data=county5 trainer.max_epochs=1 output_dir=sweep",
    "compare runs=sweep",
    "predict run=sweep/model-mlp",
    "augment model=logistic data=county5 trainer.max_epochs=1 judge=null baselines=[smote]",
    "grade",
    "typology",
    "efficiency",
):
    assert run(command.split()) == 0
assert run(["train", "model=logistic", "data=buildings"]) == 1
"""


def output_of(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def installed(source, folder):
    """The scripts of a new environment that holds `source`."""
    venv.create(home := folder / "environment")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    alone = "--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed"
    output_of(Path(paths["scripts"], "python"), "-m", "pip", "install", *alone, source, folder=folder)
    return Path(paths["scripts"])


def test_from_a_wheel_and_without_the_geo_extra_every_verb_runs_its_example(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    said = output_of(installed(ROOT, tmp_path) / "python", "-c", EXAMPLES, folder=tmp_path)
    assert "pip install 'urbanlab[geo]'" in said


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_a_git_url_the_command_runs_in_any_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = installed(f"git+{ROOT.as_uri()}", tmp_path) / "urbanlab"
    assert "name: cnn_custom" in output_of(command, "train", "--cfg", folder=tmp_path)
