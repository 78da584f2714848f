"""`train model=mlp data=county10` (simulated) with seeds 1 to 8. The peer is four times two commands."""

from collections.abc import Iterator

from benchmarks.harness import Timing, run_anew

JOB = "train", "model=mlp", "data=county10"


def measure() -> Iterator[Timing]:
    separately = 4 * sum(run_anew(*JOB, f"seed={seed}").seconds for seed in (1, 2))
    for words in (["-m"], ["-m", "hydra/launcher=parallel"]):
        seconds = run_anew(*JOB, *words, "seed=range(1,9)").seconds
        yield Timing(f"8 jobs with `{' '.join(words)}`", seconds, None, "8 commands", separately)
