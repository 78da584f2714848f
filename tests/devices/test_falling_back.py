"""GPUs that cannot be used, as torch shows them. Nothing here touches a real one."""

import warnings
from pathlib import Path

import pytest
import torch

import urbanlab
from urbanlab.core.files import read_json
from urbanlab.estimators import GRNNRegressor
from urbanlab.predictors import devices
from urbanlab.predictors.network import Network

BUILT = ["sm_75", "sm_80", "sm_90", "sm_100", "compute_120"]


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.fixture
def card(monkeypatch):
    def install(capability):
        facts = {"is_available": True, "device_count": 1, "get_arch_list": BUILT, "get_device_name": "Card"}
        for name, fact in (facts | {"get_device_capability": capability}).items():
            monkeypatch.setattr(torch.cuda, name, lambda *_, fact=fact: fact)
        monkeypatch.setattr(
            torch.cuda, "_lazy_init", raising(torch.AcceleratorError("CUDA error: out of memory"))
        )

    return install


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setenv("PATH", "")


@pytest.mark.parametrize(
    ("capability", "runs"),
    [((6, 1), False), ((7, 0), False), ((7, 5), True), ((8, 9), True), ((11, 0), False), ((13, 0), True)],
)
def test_a_card_needs_kernels_of_its_generation_or_earlier_ptx(card, capability, runs):
    card(capability)
    assert (devices._mismatch(0) is None) == runs


def test_a_card_that_is_too_old_is_named_and_never_touched(cli, quick, card):
    card((7, 0))
    said = cli(*quick, "output_dir=run").output
    assert said.count("no kernels for the Card (compute capability 7.0)") == 1
    assert "Training on cpu." in said
    assert read_json(Path("run/metrics.json"))["device"] == "cpu"
    assert "s on cpu." in Path("run/report.html").read_text("utf-8")
    said = cli("predict", "run=run", "input=towns.csv", "output_dir=new").output
    assert all(part in said for part in ("no kernels", "Predicted on cpu."))
    assert read_json(Path("new/metrics.json"))["device"] == "cpu"
    assert "Did you mean 'cuda'" in cli("predict", "run=run", "device=cdua", fails=True).output


def test_a_gpu_that_is_full_or_absent(card, caplog, monkeypatch):
    card((9, 0))
    monkeypatch.setattr(torch, "ones", torch.cuda._lazy_init)
    assert devices.usable_device("auto") == devices.usable_device("cuda:1") == "cpu"
    assert [line.split(": ", 1)[1] for line in caplog.messages] == [
        "CUDA error: out of memory.",
        "there is no cuda:1.",
    ]


def test_a_driver_that_is_too_old(monkeypatch, caplog):
    old = "CUDA initialization: The NVIDIA driver on your system is too old (found version 11040)"
    monkeypatch.setattr(torch.cuda, "is_available", lambda: warnings.warn(f"{old}. Update it.", stacklevel=1))
    assert devices.usable_device("auto") == "cpu"
    assert caplog.messages == [f"No GPU can be used, so the CPU does the work: {old}."]


@pytest.mark.parametrize("wanted", ["auto", "gpu", "cuda", "mps"])
def test_no_gpu_is_worth_a_warning_only_where_one_was_asked_for(wanted, no_gpu, caplog):
    assert devices.usable_device(wanted) == "cpu"
    assert bool(caplog.messages) == (wanted != "auto")


def test_a_job_for_several_gpus_runs_on_the_cpu_and_so_does_a_prediction_that_fails(
    towns, no_gpu, monkeypatch, caplog
):
    trainer = {"accelerator": "gpu", "devices": 4, "precision": "16-mixed", "max_epochs": 1}
    run = urbanlab.fit(towns, "gdp", time="year", model="lstm", trainer=trainer)
    assert (run.metrics["device"], run.metrics["devices"]) == ("cpu", 1)
    assert caplog.text.count("No GPU can be used") == 1
    expected, infer = run.predict(towns, explain=1), Network.infer
    lacking = raising(
        NotImplementedError("The operator 'aten::x' is not implemented for the MPS device. Ask.")
    )
    monkeypatch.setattr(Network, "infer", lambda self, rows: (lacking if rows.is_meta else infer)(self, rows))
    monkeypatch.setattr(torch.nn.Module, "to", lambda self, _: self)
    monkeypatch.setattr(devices, "_sought", lambda *_: ("meta", None))
    again = run.predict(towns, explain=1, device="mps")
    assert again.equals(expected)
    assert again.attrs["device"] == "cpu"
    assert caplog.messages[-1].endswith(
        "takes over: The operator 'aten::x' is not implemented for the MPS device."
    )


def test_an_estimator_names_its_device(towns, no_gpu, caplog):
    rows = towns[["people", "wage"]], towns["gdp"]
    assert GRNNRegressor(device="cuda:1").fit(*rows).device_ == "cpu"
    assert "so the CPU does the work" in caplog.text
    with pytest.raises(ValueError, match="unknown device 'tpu'"):
        GRNNRegressor(device="tpu").fit(*rows)


def test_a_model_of_distances_keeps_32_bits(towns, caplog):
    runs = (
        urbanlab.fit(towns, "gdp", time="year", model="grnn", trainer={"precision": bits})
        for bits in (32, 16)
    )
    assert next(runs).predictions.equals(next(runs).predictions)
    assert "trains in 32 bits" in caplog.text
