"""Choosing the accelerator, the number of devices and the precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch

from urbanlab.core.checks import check_choice
from urbanlab.core.errors import UserError
from urbanlab.predictors.devices import DEVICES, usable_device
from urbanlab.runs.fitting.ranks import slurm_tasks
from urbanlab.runs.job import TrainerOptions


def settled(trainer: TrainerOptions, uses_gpu: bool = True) -> TrainerOptions:
    """The options as this machine can follow them: with an accelerator that works, and no `auto` devices."""
    check_choice("trainer.accelerator", trainer.accelerator, DEVICES)
    wanted = trainer.devices
    numbers: list[Any] = wanted if isinstance(wanted, list) else [0 if wanted in ("auto", -1) else wanted]
    if wanted == 0 or not numbers or not all(isinstance(number, int) and number >= 0 for number in numbers):
        raise UserError(f"trainer.devices must be auto, a count above 0, or a list of GPUs, not {wanted}.")
    if not uses_gpu:
        count = len(wanted) if isinstance(wanted, list) else numbers[0] or 1
        return replace(on_cpu(trainer), devices=count)
    asked = "gpu" if isinstance(wanted, list) and trainer.accelerator == "auto" else trainer.accelerator
    if isinstance(wanted, list) and asked == "cpu":
        raise UserError(f"trainer.devices={wanted} lists GPUs. On the CPU, give a count of processes.")
    accelerator = usable_device(asked, _own_gpu(trainer)).partition(":")[0]
    if accelerator == "cpu" and asked not in ("auto", "cpu"):
        return on_cpu(trainer)
    present = (os.cpu_count() or 1) if accelerator == "cpu" else _gpu_count(accelerator)
    if wanted in ("auto", -1):
        wanted = min(present, 2) if accelerator == "cpu" else present
    if (max(wanted) + 1 if isinstance(wanted, list) else int(wanted)) > present:
        kind = "CPU cores and no GPU in use" if accelerator == "cpu" else "GPUs"
        raise UserError(
            f"trainer.devices={wanted} is more devices than exist: this machine has {present} {kind}."
        )
    return replace(trainer, accelerator=accelerator, devices=wanted)  # type: ignore[arg-type]


def on_cpu(trainer: TrainerOptions) -> TrainerOptions:
    """In place of GPUs: one process, or the tasks that SLURM has started. Half precision suits only GPUs."""
    precision = "auto" if "16" in str(trainer.precision) else trainer.precision
    devices = max(slurm_tasks() // trainer.num_nodes, 1)
    return replace(trainer, accelerator="cpu", devices=devices, precision=precision)


def first_device(trainer: TrainerOptions) -> str:
    """Of settled options: the device that this process trains and predicts on."""
    return f"cuda:{_own_gpu(trainer)}" if trainer.accelerator == "cuda" else trainer.accelerator


def has_fast_bf16(accelerator: str) -> bool:
    if accelerator == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return accelerator == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def only(accelerator: str) -> Iterator[None]:
    """Keep training on the CPU away from CUDA.

    Optimisers and Lightning call on any GPU that torch finds. That takes the GPU's memory, and fails on one
    that is full or broken. Once torch has looked for GPUs, no variable of the environment hides them.
    """
    is_available = torch.cuda.is_available
    if accelerator == "cpu":
        torch.cuda.is_available = lambda: False
    try:
        yield
    finally:
        torch.cuda.is_available = is_available


def _gpu_count(accelerator: str) -> int:
    return torch.cuda.device_count() if accelerator == "cuda" else 1


def _own_gpu(trainer: TrainerOptions) -> int:
    rank = int(os.environ.get("SLURM_LOCALID", 0)) if slurm_tasks() > 1 else 0
    return trainer.devices[rank % len(trainer.devices)] if isinstance(trainer.devices, list) else rank
