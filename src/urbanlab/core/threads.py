"""Sharing the processor with other programs.

Between two parallel loops, OpenMP's threads spin for milliseconds. Beside any other work they take the cores
from the very threads that they wait for, and training becomes many times slower.
"""

import ctypes
import math
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# GNU's OpenMP counts turns, LLVM's and Intel's milliseconds, and OpenBLAS cycles as a power of two.
_BRIEF_SPINS = {"GOMP_SPINCOUNT": "100", "KMP_BLOCKTIME": "1", "OPENBLAS_THREAD_TIMEOUT": "16"}
# Marks a count as ours, since a cluster's job inherits the login node's variables but not its quota.
_FROM_QUOTA = "URBANLAB_QUOTA_THREADS"
_MOST_SLEEPERS = 66


def share_cores() -> None:
    """Make threads spin briefly, and start no more than a CPU quota allows. The user's own settings win."""
    spins = not os.environ.keys() & {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"}
    if "OMP_WAIT_POLICY" not in os.environ:
        for name, value in _BRIEF_SPINS.items():
            os.environ.setdefault(name, value)
    if sys.platform != "linux":
        return
    if os.environ.pop(_FROM_QUOTA, "none") == os.environ.get("OMP_NUM_THREADS"):
        del os.environ["OMP_NUM_THREADS"]
    # The libraries heed the affinity by themselves, but not a quota.
    cores, quota = len(os.sched_getaffinity(0)), cpu_quota()
    limit = quota if quota and quota < cores and "OMP_NUM_THREADS" not in os.environ else None
    if limit:
        os.environ["OMP_NUM_THREADS"] = os.environ[_FROM_QUOTA] = str(limit)
    if (limit and "numpy" in sys.modules) or (
        spins and sys.modules.keys() & {"torch", "sklearn", "lightgbm"}
    ):
        _tell_loaded_libraries(limit, cores if spins else None)


def cpu_quota(root: Path = Path("/")) -> int | None:
    """The cores' worth of time that the process's control groups allow it, rounded up."""
    with suppress(OSError, ValueError):
        return min(map(math.ceil, _quotas(root)), default=None)
    return None


def _quotas(root: Path) -> Iterator[float]:
    for line in (root / "proc/self/cgroup").read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        for group in (own := Path(name.lstrip("/")), *own.parents):
            if (folder := root / "sys/fs/cgroup" / controllers / group).joinpath(files[0]).exists():
                allowed, period = " ".join((folder / file).read_text() for file in files).split()
                if allowed.isdigit():
                    yield int(allowed) / int(period)


def _tell_loaded_libraries(limit: int | None, cores: int | None) -> None:
    """They read the variables when they were imported, which was before urbanlab."""
    from threadpoolctl import ThreadpoolController

    pools = ThreadpoolController()
    if limit:
        for pool in pools.lib_controllers:
            pool.set_num_threads(min(limit, pool.num_threads))
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(min(limit, torch.get_num_threads()))
    for pool in pools.select(prefix="libgomp").lib_controllers if cores else ():
        if pool.num_threads > 1 and 1 < (sleepers := (cores or 0) - pool.num_threads + 2) <= _MOST_SLEEPERS:
            threading.Thread(target=_hold_team, args=(pool.dynlib, sleepers), daemon=True).start()


def _hold_team(openmp: ctypes.CDLL, size: int) -> None:
    """GNU's OpenMP hardly spins once it has more threads than cores. These sleep until the process ends."""
    openmp.GOMP_parallel(openmp.omp_get_thread_num, None, size, 0)
    threading.Event().wait()
