"""Against the real one-node cluster that `.ci/slurm.sh` starts, and never a cluster that others use."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from urbanlab.core.files import read_json

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.xdist_group("slurm"),
    pytest.mark.skipif(
        "URBANLAB_TEST_CLUSTER" not in os.environ, reason="no SLURM test cluster: .ci/run starts one"
    ),
]
ON_SLURM = "hydra/launcher=slurm", "hydra.launcher.partition=debug", "hydra.launcher.cpus_per_task=1"


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def slurm(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout.strip()


def test_a_sweep_is_a_job_array(cli, quick):
    assert "spread" in cli(*quick, *ON_SLURM, "-m", "seed=1,2", "output_dir=my sweep's $(folder)").output
    (script,) = Path().glob("my sweep*/slurm/*/*submission.sh")
    assert "--array=0-1" in script.read_text()


def test_jobs_find_the_users_files_and_modules(cli, on_towns):
    Path("myconf/model").mkdir(parents=True)
    Path("myconf/model/mine.yaml").write_text("defaults: [custom, _self_]\nnet: {_target_: mynet.mine}")
    Path("mynet.py").write_text(
        "import torch\ndef mine(inputs, outputs): return torch.nn.Linear(inputs, outputs)"
    )
    cli("train", "--config-dir", "myconf", "model=mine", *on_towns, *ON_SLURM, "output_dir=sweep")
    assert "test" in read_json(Path("sweep/job/metrics.json"))


def test_two_tasks_train_one_model(cli, quick):
    cli(
        *quick,
        *ON_SLURM,
        "hydra.launcher.tasks_per_node=2",
        "trainer.devices=2",
        "split=kfold",
        "split.folds=2",
        "output_dir=sweep",
    )
    metrics = read_json(Path("sweep/job/metrics.json"))
    assert (metrics["devices"], metrics["rows_per_epoch"], metrics["test_size"]["rows"]) == (2, 120, 240)


def test_a_preempted_job_is_requeued_and_ends_as_an_unbroken_one(cli, on_towns):
    # It must outlast the seconds that SLURM gives a job to end.
    command = "train", "model=mlp", *on_towns, "trainer.max_epochs=2700"
    with subprocess.Popen(
        [sys.executable, "-m", "urbanlab", *command, *ON_SLURM, "output_dir=sweep"]
    ) as sweep:
        wait_for(Path("sweep/job/model/last.ckpt").exists)
        job = slurm("squeue", "--noheader", "--format=%i")
        slurm("sbatch", "--partition=urgent", "--exclusive", "--wait", "--wrap=true")
        cli(*command, "output_dir=whole")
        assert sweep.wait(timeout=400) == 0
    assert "Restarts=1" in slurm("scontrol", "show", "job", job)
    assert read_json(Path("sweep/job/metrics.json"))["resumed_from_epoch"] > 0
    assert Path("sweep/job/predictions.csv").read_bytes() == Path("whole/predictions.csv").read_bytes()
