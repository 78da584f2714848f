"""The manual's examples. `make examples` runs them all, and `make docs` the notebook and the links."""

import re
from pathlib import Path

import pandas as pd
import pytest

import urbanlab
from docs.examples import DOCS, PAGES, PART, commands, is_shell, renewed
from urbanlab import data, estimators, models
from urbanlab.cli.arguments import VERBS, parse
from urbanlab.config.space import Space
from urbanlab.core.files import read_json


def blocks(page):
    return [part for part in PART.finditer(page.read_text("utf-8")) if part["code"]]


def write_files(page):
    for block in blocks(page):
        if named := re.match(r"# (\S+)\n", block["code"]):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(block["code"])


def commands_of(page):
    found = [words for block in blocks(page) if is_shell(block) for words in commands(block["code"])]
    return [words[1:] for words in found if words[0] == "urbanlab"]


def test_the_tutorial_mends_the_raw_files_and_gives_the_tables_that_it_shows(tmp_path):
    page = DOCS / "tutorial.md"
    tables = [re.findall(r"(?m)^\|.*", text) for text in (renewed(page, tmp_path), page.read_text("utf-8"))]
    assert tables[0] == tables[1]
    sample = tmp_path / "sample"
    true = pd.read_csv(sample / "cities.csv", index_col=["city", "year"])
    joined = pd.read_csv(sample / "clean/panel.csv", index_col=["id", "time"]).select_dtypes("number")
    assert len(joined) == len(true.query("year >= 2018"))
    assert (joined / true.loc[joined.index, joined.columns].to_numpy() - 1).abs().max().max() < 0.1
    for name in re.findall(r"`(\S+\.\w+)`", page.read_text("utf-8").partition("| For | Take")[2]):
        assert (sample / "liveable" / name).exists(), name


def test_an_example_that_fails_or_prints_something_else_is_an_error(tmp_path):
    page = tmp_path / "page.md"
    for folder, text, error in (
        ("failing", "```\nurbanlab grade table=absent.csv\n```\n", RuntimeError),
        ("other", "```python\nprint(1)\n```\n<!-- output from Rank -->\n```text\n```\n", ValueError),
    ):
        page.write_text(text)
        (tmp_path / folder).mkdir()
        with pytest.raises(error):
            renewed(page, tmp_path / folder)


def test_the_researchers_network_reaches_a_leaderboard_and_predicts(cli):
    """Briefly. `benchmarks.accuracy.own_network` trains it in full, on the real counties."""
    cli("sample", "output_dir=.")
    write_files(page := DOCS / "own-model.md")
    train, predict, *_ = commands_of(page)
    cli(*train, "model=mine,logistic", "split=holdout", "trainer.max_epochs=8")
    assert len(pd.read_csv("board/differences.csv")) == 1
    cli(*predict)
    assert pd.read_csv("predicted.csv")["prediction"].nunique() > 1


def test_a_generator_of_a_number_is_reported_and_draws_rows(cli):
    cli("sample", "output_dir=.")
    *_, train, draw = commands_of(DOCS / "augment.md")
    cli(*train, "model.steps=5")
    cli(*draw)
    assert len(pd.read_csv("drawn.csv")) == 100


def test_a_model_and_a_data_set_are_added_as_the_page_says(cli, monkeypatch):
    """The new files lie in a folder of their own, which counts as part of the package."""
    write_files(page := DOCS / "architecture.md")
    for package in (models, data):
        added = Path("src", *package.__name__.split(".")).resolve()
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(added)])
    cli(*commands_of(page)[-1], "--config-dir", "conf")
    assert read_json(Path("outputs/midwest/metrics.json"))["test"]["roc_auc"] > 0.8


def test_every_command_in_the_manual_has_valid_options():
    found = {tuple(words) for page in PAGES if page.suffix == ".md" for words in commands_of(page)}
    assert {verb for verb, *_ in found} >= set(VERBS) - {"fetch"}
    for verb, *words in found:
        if verb in VERBS and not {"--config-dir", "model=bottleneck"} & set(words):
            composer = (command := parse(verb, words)).composer()
            space = Space.of(composer, command.typed, command.multirun)
            composer.settings(space.first, space.config)


@pytest.mark.parametrize("package", [urbanlab, data, estimators, models])
def test_the_api_reference_finds_every_public_name(package):
    assert f"automodule:: {package.__name__}\n" in (DOCS / "api.rst").read_text("utf-8")
    assert set(package.__all__) <= set(dir(package))
