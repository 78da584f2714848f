import logging
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from urbanlab.cli.main import run

pytest_plugins = ["tests.village"]

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("URBANLAB_DATA"):
        pytest.skip("URBANLAB_DATA does not name the real data")
    return Path(os.environ["URBANLAB_DATA"]).resolve()


@dataclass
class Outcome:
    code: int
    output: str


@pytest.fixture(autouse=True)
def as_in_a_new_process(tmp_path_factory, monkeypatch):
    """Undo what a command leaves behind: its handler of the log, and the modules of its working folder."""
    logger, scratch = logging.getLogger("urbanlab"), str(tmp_path_factory.getbasetemp())
    monkeypatch.setattr(sys, "path", [path for path in sys.path if not path.startswith(scratch)])
    yield
    logger.handlers = []
    logger.setLevel(logging.NOTSET)
    for name in [name for name in sys.modules if name.startswith("my")]:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(scratch):
            del sys.modules[name]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in this process, from an empty folder. It must succeed, or fail if `fails`."""
    monkeypatch.chdir(tmp_path)

    def command(*words, fails=False):
        code = run([str(word) for word in words])
        outcome = Outcome(code, "".join(capsys.readouterr()))
        assert (code != 0) == fails, outcome.output
        assert "Traceback" not in outcome.output
        return outcome

    return command


@pytest.fixture
def towns():
    """Simulated: 80 towns in three years, whose GDP follows from two of their indicators."""
    rng = np.random.default_rng(0)
    people, wage = (np.tile(rng.lognormal(mean, 1, 80), 3) * rng.lognormal(0, 0.1, 240) for mean in (10, 3))
    return pd.DataFrame(
        {
            "town": np.tile([f"Town {number}" for number in range(80)], 3),
            "year": np.repeat([2018, 2019, 2020], 80),
            "people": people.round(),
            "wage": wage,
            "noise": rng.normal(size=240),
            "coast": np.tile(rng.choice(["yes", "no"], 80), 3),
            "gdp": people * wage * rng.lognormal(0, 0.1, 240),
        }
    )


@pytest.fixture
def on_towns(towns, tmp_path):
    """The options that train on the towns' GDP in three levels."""
    towns.to_csv(tmp_path / "towns.csv", index=False)
    return [
        "data=table",
        f"data.path={tmp_path / 'towns.csv'}",
        "data.target=gdp",
        "data.levels=3",
        "data.time=year",
    ]


@pytest.fixture
def quick(on_towns):
    """A whole `train` command that takes a moment."""
    return ["train", "model=logistic", "model.steps=30", *on_towns]
