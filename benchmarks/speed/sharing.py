"""Two programs at once, against one after the other, on 1,500 simulated rows: the `train` command, and
`urbanlab.fit` in a program that imports torch first. Alone, each is compared with itself under OpenMP's own
default, by which idle threads spin 3,000 times as long.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.harness import ROOT, Cost, Timing, run_python
from benchmarks.inputs.simulated_tables import simulated_places

_FIT = "import sys, torch, urbanlab; urbanlab.fit(sys.argv[1], 'target', levels=5)"


def compared(task: str, program: Callable[..., Cost]) -> Iterator[Timing]:
    spinning, alone = program(GOMP_SPINCOUNT="300000").seconds, program().seconds
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: program(), range(2)))
    yield Timing(f"{task}, two at once", time.perf_counter() - start, None, "One after the other", 2 * alone)
    yield Timing(f"{task}, alone", alone, None, "With spinning threads", spinning)


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        simulated_places(1500, 45).to_csv(table := Path(folder, "t.csv"), index=False)
        data = "data=table", f"data.path={table}", "data.target=target", "data.levels=5"

        def train(*words: str, **variables: str) -> Cost:
            output = f"output_dir={mkdtemp(dir=folder)}"
            return run_python(ROOT / "scripts/train.py", *words, *data, output, **variables)

        train("--help")
        yield from compared("`cnn_custom`", partial(train, "model=cnn_custom"))
        yield from compared("`ordinal_ensemble` in Python", partial(run_python, "-c", _FIT, table))
