"""The best of three starts. The peer is a Python program that only imports the libraries that the command
needs, and ends. A command can beat that, since it makes Python collect garbage less often.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, Timing, run_anew, run_python, run_verb
from benchmarks.inputs.simulated_tables import simulated_places


def best(command: Callable[[], Cost]) -> Cost:
    return min((command() for _ in range(3)), key=lambda cost: cost.seconds)


def measure() -> Iterator[Timing]:
    yield Timing.of("`train --help`", best(partial(run_verb, "train", "--help")))
    with TemporaryDirectory() as folder:
        simulated_places(200, 30).to_csv(table := Path(folder, "t.csv"), index=False)
        data = "data=table", f"data.path={table}", "data.target=target", "data.levels=5"
        run_verb("train", "model=mlp", *data, f"output_dir={folder}/run")
        commands = {
            "`predict`, 200 rows": (["predict", f"run={folder}/run", f"input={table}"], "pandas, lightning"),
            "`grade`, the example": (["grade"], "pandas, matplotlib.figure, torch"),
            "`efficiency`, the example": (["efficiency"], "pandas, matplotlib.figure, scipy.optimize"),
        }
        for task, (words, libraries) in commands.items():
            floor = best(partial(run_python, "-c", f"import {libraries}")).seconds
            yield Timing.of(task, best(partial(run_anew, *words)), f"`import {libraries}`", floor)
