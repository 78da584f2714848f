"""The manual's code, commands and links."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from urbanlab.cli.arguments import VERBS, parse
from urbanlab.config.space import Space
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
