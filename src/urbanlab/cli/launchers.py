"""What the parallel and SLURM launchers need from this machine."""

import functools
import itertools
import logging
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from urbanlab.cli.arguments import Command
from urbanlab.core.errors import UserError

log = logging.getLogger(__name__)


def launcher_overrides(command: Command, job: Mapping[str, str], jobs: int) -> list[str]:
    launcher = job.get("hydra/launcher")
    if launcher == "slurm" and not shutil.which("sbatch"):
        raise UserError(
            "hydra/launcher=slurm needs sbatch, and it is not on the PATH. Run this on the cluster."
        )
    if launcher == "slurm":
        import submitit

        submitit.core.logger.get_logger().setLevel(logging.ERROR)
        log.info("Submitting %d jobs and waiting for them. They go on if you stop this command.", jobs)
    if launcher == "parallel" and "hydra.launcher.n_jobs" not in command.overrides:
        import joblib

        return [f"hydra.launcher.n_jobs={min(len(_gpus()) or joblib.cpu_count(), jobs)}"]
    return []


def take_share(root: Path, launcher: str | None) -> None:
    """Give this worker of a parallel sweep its own GPU. Joblib has given it its share of the cores."""
    if launcher == "parallel" and (gpus := _gpus()):
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus[_slot(root)[0] % len(gpus)]


@functools.cache
def _gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [name for name in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if name not in {"", "-1"}]
    if not shutil.which("nvidia-smi"):
        return []
    import torch

    return [str(number) for number in range(torch.cuda.device_count())]


@functools.cache
def _slot(root: Path) -> tuple[int, BaseFileLock]:
    """The first number that no living worker holds. The cache keeps the lock until this one ends."""
    for number in itertools.count():
        with suppress(Timeout):
            lock = FileLock(root / f".worker-{number}.lock")
            lock.acquire(blocking=False)
            break
    return number, lock
