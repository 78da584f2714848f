"""On a real CUDA GPU: `pytest -m gpu`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import urbanlab
from tests.devices import journeys
from tests.devices.journeys import MODELS, SHORT, command, kind_of
from urbanlab.core.files import read_json
from urbanlab.estimators import OrdinalEnsembleRegressor

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")]
VARIANTS = {
    "bf16 and clipping": ["trainer.precision=bf16-mixed", "trainer.gradient_clip_val=1.0"],
    "float16": ["trainer.precision=16-mixed"],
}


@pytest.fixture
def gpu(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield f"cuda:0 ({torch.cuda.get_device_name(0)})"
    torch.use_deterministic_algorithms(False)
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_trains_resumes_predicts_and_opens_on_the_cpu(name, gpu, data_for, tmp_path):
    journeys.train_and_predict(tmp_path, gpu, name, *data_for(name))


@pytest.mark.parametrize("name", ["ordinal_ensemble", "grnn", "mlp", "cnn_custom"])
def test_a_model_predicts_a_number(name, gpu, data_for, tmp_path):
    options, new = data_for(name)
    options = *options, "data.levels=null", "trainer.deterministic=true"
    journeys.train_and_predict(tmp_path, gpu, name, options, new)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", [name for name in MODELS if name not in {"lightgbm", "sklearn"}])
def test_a_model_trains_in_mixed_precision(name, variant, gpu, data_for):
    options = *journeys.NEEDED.get(name, ()), *data_for(name)[0], *VARIANTS[variant], *SHORT
    journeys.other_verb(".", gpu, "train", f"model={name}", *options)


@pytest.mark.parametrize("name", MODELS)
def test_a_deterministic_run_that_was_stopped_equals_an_unbroken_one(name, gpu, data_for):
    options = *journeys.NEEDED.get(name, ()), *data_for(name)[0], "trainer.deterministic=true"
    words = "train", f"model={name}", *options, "trainer.max_epochs=3"
    command(*words, "output_dir=whole")
    if kind_of(name).resumes:
        with journeys.in_second_epoch(KeyboardInterrupt()):
            command(*words, "output_dir=broken", status=130)
    command(*words, "output_dir=broken")
    assert Path("whole/predictions.csv").read_bytes() == Path("broken/predictions.csv").read_bytes()


@pytest.mark.parametrize("name", ["ordinal_ensemble", "cnn_custom", "mlp", "lstm", "vit", "pnn"])
def test_a_model_learns(name, gpu, on_towns):
    command("train", f"model={name}", *on_towns, "output_dir=run")
    metrics = read_json(Path("run/metrics.json"))
    assert metrics["device"] == gpu
    assert metrics["test"]["accuracy"] > 0.6 > 0.45 > metrics["test_majority"]["accuracy"]


@pytest.mark.parametrize("generator", ["dcgan", "acgan"])
def test_augment(generator, gpu, on_towns):
    journeys.other_verb(".", gpu, "augment", f"generator={generator}", *on_towns, *SHORT)


def test_a_forecast(gpu, on_towns):
    options = *on_towns, "data.levels=null", "data.horizon=1"
    journeys.other_verb(".", gpu, "train", "model=ordinal_ensemble", *options, *SHORT)


def test_evaluate(gpu, quick, towns):
    command(*quick, "trainer.accelerator=cpu", "output_dir=run")
    towns.assign(town="New " + towns["town"], wage=towns["wage"] * 1.01).to_csv("new.csv", index=False)
    journeys.other_verb(".", gpu, "evaluate", "run=run", "input=new.csv")


def test_python_names_the_gpu(gpu, towns):
    run = urbanlab.fit(towns, "gdp", time="year", model="mlp", trainer={"max_epochs": 2})
    assert run.metrics["device"] == run.predict(towns).attrs["device"] == gpu
    assert run.predict(towns, device="cpu").attrs["device"] == "cpu"
    inputs = towns[["people", "wage"]]
    estimator = OrdinalEnsembleRegressor(steps=60).fit(inputs, towns["gdp"])
    assert estimator.device_ == gpu
    assert np.corrcoef(np.log(estimator.predict(inputs)), np.log(towns["gdp"]))[0, 1] > 0.9


def test_parallel_workers_share_the_gpu(gpu, quick):
    command(
        *quick, "-m", "seed=1,2", "hydra/launcher=parallel", "hydra.launcher.n_jobs=2", "output_dir=sweep"
    )
    assert [read_json(path)["device"] for path in Path("sweep").glob("*/metrics.json")] == [gpu, gpu]


@pytest.mark.parametrize("name", ["cnn_custom", "ordinal_ensemble", "acgan", "footprint_field"])
def test_the_cpu_goes_on_from_a_gpus_checkpoint(name, gpu, data_for):
    options = f"model={name}", *data_for(name)[0]
    assert f"{gpu} failed" in journeys.failure_in_training(".", torch.OutOfMemoryError("full"), options)


def test_with_too_little_memory_the_cpu_trains_and_predicts(gpu, on_towns):
    torch.cuda.empty_cache()
    spare = (torch.cuda.memory_reserved() + 5e6) / torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction(spare)
    said = command("train", "model=timm", *on_towns, *SHORT, "output_dir=run", falls_back=True)
    assert "out of memory" in said
    assert read_json(Path("run/metrics.json"))["device"] == "cpu"
    assert "Predicted on cpu." in command(
        "predict", "run=run", "input=towns.csv", "output=new.csv", falls_back=True
    )
    assert len(pd.read_csv("new.csv")) == 240


def test_training_on_the_cpu_leaves_the_gpu_alone(gpu, quick):
    script = "import sys, torch; from urbanlab.cli.main import run; "
    script += "sys.exit(run(sys.argv[1:]) or 2 * torch.cuda.is_initialized())"
    subprocess.run([sys.executable, "-c", script, *quick, "trainer.accelerator=cpu"], check=True)


def test_a_machine_with_no_gpu_opens_a_gpus_run(gpu, quick):
    command(*quick, "trainer.accelerator=gpu", "output_dir=run")
    words = sys.executable, "-m", "urbanlab", "predict", "run=run", "input=towns.csv", "device=gpu"
    said = subprocess.check_output(words, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, text=True)
    assert "so the CPU does the work" in said
    assert "Predicted on cpu." in said
