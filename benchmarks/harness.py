"""What every benchmark needs: the real data, a clock, and whole commands with their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    output: str


def real_data() -> Path:
    if "URBANLAB_DATA" not in os.environ:
        sys.exit("Set URBANLAB_DATA to the folder that holds the real data sets: see docs/results.md.")
    return Path(os.environ["URBANLAB_DATA"]).resolve()


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few timings, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_python(*arguments: object) -> Cost:
    """Time a new Python process, start-up included."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=log, stderr=log, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise RuntimeError(f"{arguments} failed:\n{output}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def run_verb(verb: str, *overrides: object) -> Cost:
    return run_python(ROOT / "scripts" / f"{verb}.py", *overrides)
