"""The manual's code, commands and links."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

from urbanlab.cli.arguments import VERBS, parse
from urbanlab.config.space import Space
from urbanlab.core.files import read_json
from urbanlab.tables.examples.panels import simulate_panel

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


def test_the_researchers_page_runs_from_a_folder_of_their_own(cli):
    """On the simulated counties, and briefly. `benchmarks.accuracy.own_network` runs the real ones."""
    net, config, commands, _, with_trainer, with_sklearn = (text for _, text in blocks("own-model.md"))
    for text in (net, config):
        (path := Path(text.splitlines()[0].removeprefix("# "))).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    train, predict = (shlex.split(line)[1:] for line in commands.splitlines())
    cli(*train, "model=mine,logistic", "data.source=simulated", "split.folds=2", "trainer.max_epochs=8")
    assert len(pd.read_csv("outputs/board/differences.csv")) == 1
    simulate_panel("county", 10).indicators.head().to_csv("new.csv", index=False)
    cli(*predict)
    names = {}
    exec(with_trainer + with_sklearn, names)
    assert 0 < names["scores"][0]["test_accuracy"] <= 1
    assert names["search"].best_score_ > 0


def commands():
    for page in ["../README.md", *sorted(path.name for path in ROOT.glob("docs/*.md"))]:
        lines = "".join(code for _, code in blocks(page)).replace("\\\n", "").splitlines()
        for line in lines:
            if line.startswith("urbanlab ") and "bottleneck" not in line:
                yield shlex.split(line, comments=True)[1:]


def test_every_command_in_the_manual_has_valid_options():
    found = list(commands())
    assert {verb for verb, *_ in found} >= set(VERBS) - {"fetch"}
    for verb, *words in found:
        if "--config-dir" not in (command := parse(verb, words)).flags:
            composer = command.composer()
            space = Space.of(composer, command.typed, command.multirun)
            composer.settings(space.first, space.config)


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
