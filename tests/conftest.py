import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from urbanlab.cli.main import run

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
