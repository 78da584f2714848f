import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
import torch

import urbanlab
from urbanlab.config import node
from urbanlab.data import TableDataModule
from urbanlab.runs.fitting import workers as module
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.fitting.workers import Workers
from urbanlab.runs.job import Job, TrainerOptions

JOB = Job(node("model", "mlp") | {"steps": 20}, trainer=TrainerOptions(accelerator="cpu"))
SCRIPT = """
import logging, urbanlab
logging.basicConfig(level=logging.INFO)
open("started", "a").write("once")
model = {{"name": "mlp", "steps": {steps}}}
urbanlab.augment(
    "towns.csv", "gdp", levels=3, time="year", model=model, generator={{"steps": 4}}, judge="pnn", amount=2,
    updates={updates}, trainer={{"accelerator": "cpu"}}, output_dir="run",
)
"""


@pytest.fixture
def data(towns):
    return TableDataModule(towns, target="gdp", levels=3, time="year")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(module, "usable_cores", lambda: 2)
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(threads)


def helpers(pid=None):
    children = psutil.Process(pid).children()
    return [
        each for each in children if each.status() != "zombie" and "fitting.worker" in str(each.cmdline())
    ]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def outputs(fitted, data):
    return fitted.outputs(data.places, data.split.test)


def test_another_process_gives_the_same_fit_and_says_the_same(towns, tmp_path, caplog):
    data = TableDataModule(towns.assign(gdp=(towns.index % 80 < 1) + 2 * (towns["wage"] > 20)), target="gdp")
    with Workers.started(JOB) as workers, workers.sharing(data, JOB):
        result = workers.submit(data, JOB, tmp_path / "there")
        until((tmp_path / "there/fitted.json").exists)
        there = result()
        said, _ = list(caplog.messages), caplog.clear()
        here = fit_split(data, JOB, tmp_path / "here")
    np.testing.assert_array_equal(outputs(there, data), outputs(here, data))
    assert any("learned poorly" in message for message in caplog.messages)
    assert set(caplog.messages) <= set(said)
    assert not there.reused
    assert (helpers(), torch.get_num_threads()) == ([], 2)


def test_the_fit_of_a_killed_process_is_finished_by_its_parent(data, tmp_path):
    job = replace(JOB, model=JOB.model | {"steps": 1500})
    with Workers.started(job) as workers, workers.sharing(data, job):
        first, second = workers.submit(data, job, tmp_path / "a"), workers.submit(data, JOB, tmp_path / "b")
        until((tmp_path / "a/last.ckpt").exists)
        helpers()[0].kill()
        assert 0 < first().history["resumed_from_epoch"] < len(first().history["epochs"])
        assert second().history["resumed_from_epoch"] == 0


def test_an_error_is_raised_as_it_was_and_no_code_of_the_working_folder_runs(data, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("open(__file__ + '.ran', 'w')")
    monkeypatch.chdir(tmp_path)
    sys.path.append(str(tmp_path))
    with Workers.started(JOB) as workers, workers.sharing(data, JOB):
        result = workers.submit(data, replace(JOB, model=JOB.model | {"lr": 1e30}), tmp_path)
        until(lambda: not helpers())
        with pytest.raises(urbanlab.UserError, match="diverged"):
            result()
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize(
    "changes",
    [
        {"callbacks": node("callbacks", "early_stopping")},
        {"logger": node("logger", "csv")},
        {"model": node("model", "custom") | {"net": torch.nn.Linear(1, 1)}},
        {"model": {"name": "mine", "_target_": "mine.Module"}},
        {"trainer": TrainerOptions(further={"profiler": "simple"})},
    ],
)
def test_what_is_the_users_own_stays_in_their_process(changes):
    with Workers.started(replace(JOB, **changes)):
        assert not helpers()


def test_a_large_model_keeps_every_thread(data):
    job = replace(JOB, model=JOB.model | {"hidden": [3000, 3000]})
    with Workers.started(job) as workers:
        until(helpers)
        with workers.sharing(data, job):
            assert (helpers(), torch.get_num_threads()) == ([], 2)


def test_the_users_own_data_module_stays_in_their_process(towns):
    class Mine(TableDataModule):
        pass

    with Workers.started(JOB) as workers, workers.sharing(Mine(towns, target="gdp", time="year"), JOB):
        assert not helpers()


@pytest.mark.parametrize("executable", ["/bin/sleep", "/missing/python"])
def test_without_a_python_to_start_all_is_trained_here(data, tmp_path, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    with Workers.started(JOB) as workers, workers.sharing(data, JOB):
        workers.submit(data, JOB, tmp_path)
        assert (tmp_path / "fitted.json").exists()


def script_in(folder, towns, threads, steps, updates):
    folder.mkdir()
    towns.to_csv(folder / "towns.csv", index=False)
    (folder / "script.py").write_text(SCRIPT.format(steps=steps, updates=updates))
    variables = os.environ | {"OMP_NUM_THREADS": str(threads)}
    command = sys.executable, "script.py"
    return subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.PIPE, text=True)


@pytest.mark.skipif(os.cpu_count() < 2, reason="two processes need two cores")
def test_a_script_with_no_main_guard_runs_once_and_gets_the_results_of_one_process(towns, tmp_path):
    with (
        script_in(tmp_path / "1", towns, 1, 200, 2) as one,
        script_in(tmp_path / "2", towns, 2, 200, 2) as two,
    ):
        alone, shared = one.stderr.read(), two.stderr.read()
    assert (one.returncode, two.returncode) == (0, 0), alone + shared
    assert "another process" in shared
    assert "another process" not in alone
    assert (tmp_path / "2/started").read_text() == "once"
    pd.testing.assert_frame_equal(*(pd.read_csv(tmp_path / name / "run/held_out.csv") for name in "12"))


@pytest.mark.skipif(os.cpu_count() < 2, reason="two processes need two cores")
def test_no_process_outlives_a_killed_run(towns, tmp_path):
    with script_in(tmp_path / "killed", towns, 2, 10**6, 1) as script:
        try:
            until((tmp_path / "killed/run/stages/classifier/last.ckpt").exists)
            (helper,) = helpers(script.pid)
        finally:
            script.kill()
    until(lambda: not helper.is_running() or helper.status() == "zombie")
