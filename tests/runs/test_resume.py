import errno
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from urbanlab.core.files import read_json
from urbanlab.runs.fitting.callbacks import Checkpoints, Reseed


@pytest.fixture
def interrupt(monkeypatch):
    """Press Ctrl-C once, at the start of the n-th epoch, with a checkpoint after every epoch."""

    def arm(epoch):
        monkeypatch.setattr(Checkpoints, "_SOONEST", 0)
        monkeypatch.setattr(Checkpoints, "_PATIENCE", 0)
        started, reseed = [], Reseed.on_train_epoch_start

        def start(*arguments):
            started.append(1)
            if len(started) == epoch:
                raise KeyboardInterrupt
            reseed(*arguments)

        monkeypatch.setattr(Reseed, "on_train_epoch_start", start)

    return arm


def same_result(first, second):
    files = [
        path.relative_to(first)
        for path in Path(first).rglob("*")
        if path.name in {"predictions.csv", "fitted.json"}
    ]
    return (
        all((first / name).read_bytes() == (second / name).read_bytes() for name in files) and len(files) > 1
    )


@pytest.mark.parametrize(
    ("options", "epoch"),
    [
        (["model=cnn_custom"], 3),
        (["model=ordinal_ensemble"], 3),
        (["model=mlp", "model.keep=best"], 4),
        (["model=mlp", "split=kfold", "split.folds=2"], 7),
        (["model=mlp", "split=all"], 5),
        (["model=acgan"], 3),
        (["model=sofm"], 3),
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(cli, on_towns, interrupt, options, epoch):
    command = "train", *on_towns, *options, "trainer.max_epochs=4", "trainer.limit_train_batches=2"
    cli(*command, "output_dir=whole")
    interrupt(epoch)
    assert "resume=broken" in cli(*command, "output_dir=broken", fails=True).output
    cli("train", "resume=broken")
    assert same_result(Path("whole"), Path("broken"))
    resumed = [read_json(Path(run, "metrics.json"))["resumed_from_epoch"] for run in ("whole", "broken")]
    assert resumed == [0, epoch - 1]


def test_a_real_ctrl_c_stops_cleanly_and_says_how_to_go_on(on_towns, tmp_path):
    words = ["train", "model=mlp", *on_towns, "trainer.max_epochs=100000", "output_dir=run"]
    # A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
    script = "import signal; from urbanlab.cli.main import main; "
    script += "signal.signal(signal.SIGINT, signal.default_int_handler); main()"
    job = subprocess.Popen(
        [sys.executable, "-c", script, *words], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    try:
        deadline = time.monotonic() + 120
        while not (tmp_path / "run/model/last.ckpt").exists() and job.poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        job.send_signal(signal.SIGINT)
        assert job.communicate(timeout=60)[1] == "Stopped. To go on: urbanlab train resume=run\n"
    finally:
        job.kill()
    assert job.returncode == 130


@pytest.mark.parametrize("handled", [True, False])
def test_sigterm_stops_training_unless_a_launcher_handles_it(cli, quick, monkeypatch, handled):
    """submitit does, since SLURM sends it ahead of the signal on which a preempted job is requeued."""
    monkeypatch.setattr(Reseed, "on_train_epoch_start", lambda *_: signal.raise_signal(signal.SIGTERM))
    caught = []
    before = signal.signal(signal.SIGTERM, (lambda *_: caught.append(1)) if handled else signal.SIG_DFL)
    try:
        said = cli(*quick, "trainer.max_epochs=3", "output_dir=run", fails=not handled).output
    finally:
        signal.signal(signal.SIGTERM, before)
    assert (len(caught), "resume=run" in said) == ((3, False) if handled else (0, True))


def test_changed_data_is_refused_and_the_checkpoint_stays(cli, quick, towns, interrupt):
    interrupt(3)
    cli(*quick, "output_dir=run", fails=True)
    towns.assign(wage=towns["wage"] + 1).to_csv("towns.csv", index=False)
    assert "has changed" in cli("train", "resume=run", fails=True).output
    assert Path("run/model/last.ckpt").exists()


def test_a_full_disk_is_an_error_that_spoils_nothing(cli, quick, interrupt, monkeypatch):
    cli(*quick, "output_dir=whole")
    interrupt(3)
    cli(*quick, "output_dir=run", fails=True)
    checkpoint, write = Path("run/model/last.ckpt").read_bytes(), Path.write_bytes

    def half_written(path, content):
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", half_written)
        assert "No space left" in cli("train", "resume=run", fails=True).output
    assert [path.read_bytes() for path in Path("run/model").iterdir()] == [checkpoint]
    cli("train", "resume=run")
    assert same_result(Path("whole"), Path("run"))
