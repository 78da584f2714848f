"""`train model=mlp data=county10` (simulated) with seeds 1 to 12."""

from collections.abc import Iterator

from benchmarks.harness import Timing, run_anew

JOB = "train", "model=mlp", "data=county10"


def measure() -> Iterator[Timing]:
    separately = sum(run_anew(*JOB, f"seed={seed}").seconds for seed in range(1, 13))
    for words in (["-m"], ["-m", "hydra/launcher=parallel"]):
        seconds = run_anew(*JOB, *words, "seed=range(1,13)").seconds
        yield Timing(f"12 jobs with `{' '.join(words)}`", seconds, None, "12 commands", separately)
