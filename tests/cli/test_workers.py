"""The workers of `hydra/launcher=parallel`."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import joblib
import psutil
import pytest

from urbanlab.config import node
from urbanlab.runs.sweeping import launchers


def test_workers_take_different_gpus(tmp_path, monkeypatch):
    monkeypatch.setattr(launchers, "_gpus", lambda: ["4", "7"])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,7")
    _, held_by_another = launchers._slot.__wrapped__(tmp_path)
    launchers.take_share(tmp_path, parallel=True)
    assert os.environ["CUDA_VISIBLE_DEVICES"] == "7"
    held_by_another.release()


@pytest.mark.parametrize(
    ("model", "accelerator", "workers"), [("mlp", "auto", 1), ("mlp", "cpu", 8), ("lightgbm", "auto", 8)]
)
def test_one_gpu_limits_only_the_jobs_that_use_it(model, accelerator, workers, monkeypatch):
    monkeypatch.setattr(launchers, "_gpus", lambda: ["0"])
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    job = {"model": node("model", model), "trainer": {"accelerator": accelerator}}
    assert launchers.Launcher.workers(SimpleNamespace(_parallel=True, _n_jobs=-1), [job]) == workers


def test_workers_print_any_name_on_any_console_and_end_with_sigterm(towns, tmp_path):
    towns.head(20).to_csv(tmp_path / "城市.csv", index=False)
    table = "table=城市.csv", "inputs=[people]", "outputs=[gdp]", "seed=range(0,12)", "output_dir=sweep"
    words = "urbanlab", "efficiency", *table, "hydra/launcher=parallel", "hydra.launcher.n_jobs=2"
    with (said := tmp_path / "said.txt").open("wb") as console:
        ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
        sweep = subprocess.Popen([sys.executable, "-m", *words], cwd=tmp_path, env=ascii_only, stdout=console)
    try:
        deadline = time.monotonic() + 120
        while not any(tmp_path.glob("sweep/*/FINISHED")):
            assert sweep.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.05)
        workers = psutil.Process(sweep.pid).children()
        sweep.terminate()
        assert sweep.wait(60) == 130
    finally:
        sweep.kill()
    _, left = psutil.wait_procs(workers, 3)
    assert len(workers) >= 2
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)
    assert rb"\u57ce\u5e02.csv" in said.read_bytes()
