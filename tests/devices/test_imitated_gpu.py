"""Every model's handling of devices, with no GPU. A new model is tested here with no new test."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
import torch

from tests.devices import imitation, journeys
from tests.devices.imitation import NAME
from tests.devices.journeys import MODELS, SHORT

pytestmark = pytest.mark.xdist_group("imitation")
# Narrow networks take the same steps.
NARROW = {
    "vgg11": ["model.width=0.02"],
    "vgg16": ["model.width=0.02"],
    "timm": ["model.backbone=test_resnet"],
}


@pytest.fixture
def towns(towns):
    return towns[towns.index % 80 < 20]


@pytest.fixture(scope="module")
def with_gpu():
    with ProcessPoolExecutor(1, get_context("spawn"), imitation.install) as process:
        yield lambda *call: process.submit(*call).result()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_trains_resumes_predicts_and_opens_on_the_cpu(name, with_gpu, data_for, tmp_path):
    options, new = data_for(name)
    with_gpu(journeys.train_and_predict, tmp_path, NAME, name, [*options, *NARROW.get(name, ())], new)


@pytest.mark.parametrize("name", ["ordinal_ensemble", "grnn", "mlp"])
def test_a_model_predicts_a_number(name, with_gpu, data_for, tmp_path):
    options, new = data_for(name)
    with_gpu(journeys.train_and_predict, tmp_path, NAME, name, [*options, "data.levels=null"], new)


def test_augment(with_gpu, on_towns, tmp_path):
    with_gpu(journeys.other_verb, tmp_path, NAME, "augment", "model=mlp", *on_towns, *SHORT)


def test_evaluate(with_gpu, tmp_path):
    with_gpu(journeys.other_verb, tmp_path, NAME, "evaluate")


def test_the_cpu_goes_on_from_where_the_gpu_ran_out_of_memory(with_gpu, on_towns, tmp_path):
    error = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")
    said = with_gpu(journeys.failure_in_training, tmp_path, error, ["model=mlp", *on_towns])
    assert f"{NAME} failed, so the CPU takes over: CUDA out of memory.\n" in said
