"""What a user does with a model on a GPU. The tests take these steps on a real one, and on an imitation."""

import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import numpy as np

import urbanlab
from urbanlab.cli.main import run
from urbanlab.config import choices, node
from urbanlab.core.files import read_json
from urbanlab.runs.catalogue import model_class
from urbanlab.runs.fitting.callbacks import Checkpoints, Reseed

MODELS = choices("model")
SHORT = "trainer.max_epochs=2", "trainer.limit_train_batches=1"
NEEDED = {
    "custom": ["model.net._target_=tests.framework.own_code.Mine"],
    "sklearn": ["model.estimator._target_=sklearn.tree.DecisionTreeClassifier"],
}


def kind_of(name):
    return model_class(node("model", name))


def command(*words, status=0, falls_back=False):
    with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        assert run([str(word) for word in words]) == status, said.getvalue()
    assert ("so the CPU" in said.getvalue()) == falls_back, said.getvalue()
    return said.getvalue()


def in_second_epoch(error):
    """Raise the error once, after a checkpoint."""
    reseed, errors = Reseed.on_train_epoch_start, [error]

    def start(callback, trainer, model):
        if trainer.current_epoch == 0:
            next(each for each in trainer.callbacks if isinstance(each, Checkpoints))._due = 0
        elif errors:
            raise errors.pop()
        reseed(callback, trainer, model)

    return patch.object(Reseed, "on_train_epoch_start", start)


def train_and_predict(folder, gpu, name, options, new):
    """Train, stop, go on, predict and explain on the device named `gpu`. Then open the run on the CPU."""
    kind = kind_of(name)
    device = gpu if kind.uses_gpu else "cpu"
    with chdir(folder):
        words = "train", f"model={name}", *NEEDED.get(name, ()), *SHORT, *options, "output_dir=run"
        if kind.resumes:
            with in_second_epoch(KeyboardInterrupt()):
                command(*words, status=130)
            words = "train", "resume=run", "trust=true"
        assert f"Training on {device}." in command(*words)
        metrics = read_json(Path("run/metrics.json"))
        assert (metrics["device"], metrics["resumed_from_epoch"]) == (device, int(kind.resumes))
        if name == "dcgan":
            assert f"Predicted on {device}." in command("predict", "run=run", "rows=3")
            return
        asked = {"explain": int(kind.predicts and kind.view == "table"), "trust": True}
        there, here = (urbanlab.predict("run", new, device=where, **asked) for where in ("auto", "cpu"))
    assert (there.attrs["device"], here.attrs["device"]) == (device, "cpu")
    assert there.shape == here.shape
    outputs = "^p_" if any(there.columns.str.startswith("p_")) else "^prediction$"
    if kind.predicts:
        np.testing.assert_allclose(*(each.filter(regex=outputs) for each in (there, here)), 0.02, 0.01)


def other_verb(folder, gpu, *words):
    with chdir(folder):
        assert f" on {gpu}." in command(*words, "output_dir=out")
        assert read_json(Path("out/metrics.json"))["device"] == gpu


def failure_in_training(folder, error, options):
    """The CPU goes on from the checkpoint that the GPU left."""
    with chdir(folder), in_second_epoch(error):
        said = command("train", *options, *SHORT, "output_dir=run", falls_back=True)
        metrics = read_json(Path("run/metrics.json"))
    assert (metrics["device"], metrics["resumed_from_epoch"]) == ("cpu", 1)
    return said
