"""The commands of `commands` on inputs that are 20 to 70 times as large."""

from collections.abc import Iterator

from benchmarks.harness import Timing
from benchmarks.speed.commands import timed


def measure() -> Iterator[Timing]:
    return timed(100_000, 6000, in_python=False)
