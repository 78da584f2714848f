"""Which device does the work, and falling back to the CPU. Asking for the CPU imports no torch."""

import logging
import re
import shutil
import warnings
from typing import TYPE_CHECKING

from urbanlab.core.errors import unknown

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)

DEVICES = ("auto", "cpu", "gpu", "cuda", "mps")
# CUDA's errors are RuntimeErrors. MPS raises one for an operation that it lacks, and a TypeError for float64.
GPU_ERRORS = (RuntimeError, TypeError)
_NO_GPU = "PyTorch finds none on this machine"


def check_device(option: str, wanted: object) -> None:
    if wanted not in DEVICES and not re.fullmatch(r"cuda:(0|[1-9]\d?)", str(wanted)):
        raise unknown(option, wanted, (*DEVICES, "cuda:1"))


def usable_device(wanted: str, number: int = 0) -> str:
    """The wanted device, such as `cuda:0`, if it works. Otherwise `cpu`, and a warning that says why.

    `auto` is a CUDA GPU where the machine has one, and `gpu` may also be Apple's. `number` chooses among
    CUDA GPUs, unless `wanted` does.
    """
    if wanted == "cpu":
        return "cpu"
    device, obstacle = _sought(wanted, number)
    if obstacle and (wanted != "auto" or obstacle != _NO_GPU):
        log.warning("No GPU can be used, so the CPU does the work: %s.", obstacle)
    return "cpu" if obstacle else device


def device_name(device: "str | torch.device") -> str:
    """As it is printed and recorded: `cpu`, `mps`, or for example `cuda:0 (NVIDIA H100)`."""
    kind = str(device).partition(":")[0]
    if kind != "cuda":
        return kind
    import torch

    return f"{device} ({torch.cuda.get_device_name(device)})"


def announce(work: str, device: "str | torch.device") -> None:
    log.info("%s on %s.", work, device_name(device))


def warn_of_failure(device: "str | torch.device", error: Exception) -> None:
    """Any error on a GPU is worth a try on the CPU. One that is not the GPU's own comes again there."""
    log.warning("%s failed, so the CPU takes over: %s.", device_name(device), _gist(error))


def _sought(wanted: str, number: int) -> tuple[str, str | None]:
    """The GPU that is meant, and what keeps it from being used."""
    import torch

    if wanted in ("mps", "gpu") and torch.backends.mps.is_available():
        return "mps", _trial("mps")
    device = wanted if ":" in wanted else f"cuda:{number}"
    return device, _NO_GPU if wanted == "mps" else _cuda_obstacle(device)


def _cuda_obstacle(device: str) -> str | None:
    import torch

    # Of a broken driver, torch only warns.
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return _trial(device)
    if said:
        return _gist(said[0].message)
    if not torch.backends.cuda.is_built() and shutil.which("nvidia-smi"):
        return "this PyTorch was built without CUDA"
    return _NO_GPU


def _trial(device: str) -> str | None:
    """Why the device cannot add two numbers. Torch calls a GPU available that is full, or too old for it."""
    import torch

    try:
        if device != "mps" and (mismatch := _mismatch(torch.device(device).index)):
            return mismatch
        (torch.ones(1, device=device) + 1).item()
    except (*GPU_ERRORS, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        return _gist(error)
    return None


def _mismatch(number: int) -> str | None:
    """A card runs the kernels that were compiled for its own generation, and the PTX of any earlier one."""
    from torch import cuda

    if number >= cuda.device_count():
        return f"there is no cuda:{number}"
    major, minor = cuda.get_device_capability(number)
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(cuda.get_arch_list()))
    fits = ((int(a), int(b)) <= (major, minor) and (kind != "sm" or int(a) == major) for kind, a, b in built)
    if not built or any(fits):
        return None
    card = f"{cuda.get_device_name(number)} (compute capability {major}.{minor})"
    return f"this PyTorch has no kernels for the {card}. One that was built for another CUDA version may"


def _gist(error: object) -> str:
    return re.split(r"\n|\. ", str(error).strip())[0].rstrip(".") or type(error).__name__
