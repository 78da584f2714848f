import pandas as pd
import pytest

from urbanlab.studies.panel.recipe import read_recipe
from urbanlab.studies.panel.study import build


@pytest.fixture
def made(tmp_path):
    """Build a panel from a recipe's text and its CSV files, in which | ends a line."""

    def make(recipe, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text.replace("|", "\n") + "\n", encoding="utf-8")
        (tmp_path / "panel.yaml").write_text(recipe, encoding="utf-8")
        return build(read_recipe(tmp_path / "panel.yaml"))

    return make


@pytest.fixture
def rows():
    """A table as lists, with None where it is empty."""
    return lambda frame: frame.astype(object).where(pd.notna(frame), None).to_numpy().tolist()
