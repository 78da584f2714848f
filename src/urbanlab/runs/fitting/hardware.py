"""Choosing the accelerator, the number of devices and the precision."""

import os

import torch

from urbanlab.core.errors import UserError, unknown
from urbanlab.runs.job import TrainerOptions

_ACCELERATORS = ("auto", "cpu", "gpu", "cuda", "mps")


def accelerator_of(trainer: TrainerOptions) -> str:
    wanted = trainer.accelerator
    if wanted not in _ACCELERATORS:
        raise unknown("trainer.accelerator", wanted, _ACCELERATORS)
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    choices = {"auto": ["cuda", "cpu"], "gpu": ["cuda", "mps"]}.get(wanted, [wanted])
    for choice in choices:
        if found[choice]:
            return choice
    raise UserError(
        f"trainer.accelerator={wanted}: this machine has no such GPU. Give trainer.accelerator=cpu."
    )


def devices_of(trainer: TrainerOptions) -> int | list[int]:
    """`auto` is every GPU, or two processes on a CPU."""
    accelerator, wanted = accelerator_of(trainer), trainer.devices
    present = {"cuda": torch.cuda.device_count(), "mps": 1, "cpu": os.cpu_count() or 1}[accelerator]
    if wanted in ("auto", -1):
        return min(present, 2) if accelerator == "cpu" else present
    needed: object = wanted
    if isinstance(wanted, list) and accelerator != "cpu" and all(isinstance(n, int) for n in wanted):
        needed = max(wanted, default=-1) + 1
    if isinstance(wanted, str) or not isinstance(needed, int) or needed < 1:
        raise UserError(f"trainer.devices must be auto, a count above 0, or a list of GPUs, not {wanted}.")
    if needed > present:
        kind = "CPU cores and no GPU in use" if accelerator == "cpu" else "GPUs"
        raise UserError(
            f"trainer.devices={wanted} is more devices than exist: this machine has {present} {kind}."
        )
    return wanted


def has_fast_bf16(accelerator: str) -> bool:
    if accelerator == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return accelerator == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def inference_device(trainer: TrainerOptions) -> tuple[str, int]:
    """The accelerator, and the number of its first device."""
    return accelerator_of(trainer), trainer.devices[0] if isinstance(trainer.devices, list) else 0
