"""What every benchmark needs: the real data, a clock, and whole commands with their peak memory."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import SET_BY_URBANLAB

ROOT = Path(__file__).resolve().parents[1]
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(".", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Timing:
    """A row of the table of timings."""

    task: str
    seconds: float
    peak_mb: float | None = None
    peer: str = ""
    peer_seconds: float | None = None

    @classmethod
    def of(cls, task: str, cost: Cost, peer: str = "", peer_seconds: float | None = None) -> "Timing":
        return cls(task, cost.seconds, cost.peak_mb, peer, peer_seconds)


class UnavailableError(Exception):
    pass


def real_data() -> Path:
    if "URBANLAB_DATA" not in os.environ:
        raise UnavailableError(
            "it needs URBANLAB_DATA, the folder of real data that docs/credits.md describes"
        )
    return Path(os.environ["URBANLAB_DATA"]).resolve()


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few timings, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def best_cost(command: Callable[[], Cost], repeats: int = 3) -> Cost:
    return min((command() for _ in range(repeats)), key=lambda cost: cost.seconds)


@cache
def _compiled() -> None:
    """An installed package has its bytecode, as the peers do."""
    compileall.compile_dir(ROOT / "src", quiet=1)


def run_python(*arguments: object, **variables: str) -> Cost:
    """Time a new Python process, start-up included."""
    _compiled()
    # Through a small go-between, because on Linux a child's peak memory starts from its parent's size.
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *map(str, arguments)],
        cwd=ROOT,
        env={name: os.environ[name] for name in os.environ.keys() - SET_BY_URBANLAB} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stdout}")
    output, seconds, peak = done.stdout.rsplit(maxsplit=2)
    return Cost(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), output)


def run_verb(verb: str, *overrides: object) -> Cost:
    return run_python(ROOT / "scripts" / f"{verb}.py", *overrides)


def run_anew(verb: str, *overrides: object) -> Cost:
    """In a folder that is then thrown away."""
    with TemporaryDirectory() as folder:
        return run_verb(verb, *overrides, f"output_dir={folder}")
