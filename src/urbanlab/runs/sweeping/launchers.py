"""Hydra's launchers, with what the parallel and SLURM ones need from this machine."""

import functools
import itertools
import logging
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from hydra._internal.callbacks import Callbacks
from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, read_write

from urbanlab.config.composer import Overrides, as_words
from urbanlab.config.text import quoted
from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings

log = logging.getLogger(__name__)

_TRIALS_AT_ONCE_ON_A_CLUSTER = 4


class Launcher:
    def __init__(self, loader: ConfigLoader, config: DictConfig, path: Path) -> None:
        self._loader, self._config, self._root = loader, config, path.resolve()
        self._name = config.hydra.runtime.choices["hydra/launcher"]
        self._n_jobs = config.hydra.launcher.get("n_jobs")
        self._parallel = config.hydra.launcher._target_.endswith("JoblibLauncher")
        self.on_cluster = config.hydra.launcher._target_.endswith("SlurmLauncher")
        if "${" in str(self._root):
            raise UserError(f"Hydra's launchers cannot use a folder with ${{ in its name: {self._root}.")
        if self.on_cluster and not shutil.which("sbatch"):
            raise UserError(f"hydra/launcher={self._name} needs sbatch on the PATH. Run this on the cluster.")

    def workers(self, jobs: list[Settings]) -> int:
        """How many jobs run at once: one for each GPU if they take gradient steps there, or else core."""
        if not self._parallel:
            return _TRIALS_AT_ONCE_ON_A_CLUSTER if self.on_cluster else 1
        import joblib

        if self._n_jobs != -1:
            return joblib.effective_n_jobs(self._n_jobs)
        stepping = any(
            "batch_size" in job.get("model", {}) and job["trainer"].get("accelerator") != "cpu"
            for job in jobs
        )
        return (stepping and len(_gpus())) or joblib.cpu_count()

    def launch(self, overrides: list[Overrides], jobs: list[Settings], task: Callable[[int], None]) -> None:
        """Call `task` with each job's number, wherever the launcher runs it."""
        root, parent, here, parallel = self._root, os.getpid(), str(Path.cwd()), self._parallel

        def start(_: DictConfig) -> None:
            if os.getpid() != parent:
                sys.path += [here] * (here not in sys.path)
                take_share(root, parallel)
            task(HydraConfig.get().job.num)

        hydra = self._config.hydra
        with read_write(hydra):
            hydra.mode, hydra.sweep.dir = RunMode.MULTIRUN, str(root)
            if parallel:
                hydra.launcher.n_jobs = min(self.workers(jobs), len(jobs))
        if self.on_cluster:
            import submitit

            submitit.core.logger.get_logger().setLevel(logging.ERROR)
            log.info(
                "Submitting %d jobs and waiting for them. They go on if you stop this command.", len(jobs)
            )
        context = HydraContext(self._loader, Callbacks(self._config))
        folder = {"hydra.sweep.dir": quoted(str(root)), "hydra.job.chdir": "false"}
        try:
            with _stopping_workers(parallel):
                launcher = Plugins.instance().instantiate_launcher(context, start, self._config)
                launcher.launch([as_words(job | folder) for job in overrides], initial_job_idx=0)
        except (RuntimeError, OSError) as error:
            log.warning("The launcher failed: %s", str(error).strip().partition("\n")[0])


@contextmanager
def _stopping_workers(parallel: bool) -> Iterator[None]:
    """Joblib ends its workers on Ctrl-C, so SIGTERM is taken for one."""
    if not parallel or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def take_share(root: Path, parallel: bool) -> None:
    """Give this worker of a parallel sweep its own GPU. Joblib has given it its share of the cores."""
    if parallel and (gpus := _gpus()):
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
