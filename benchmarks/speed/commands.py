"""Every verb on simulated inputs on which no default was tuned, once each. A command's time includes start-up
and its report. In brackets is the function's time on a DataFrame, in a process that has made its imports.
Tables have 30 indicators, and `train` is of `ordinal_ensemble`. A forecast fits six times, and a located run
twice.
"""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import urbanlab
from benchmarks.harness import Timing, best_time, run_verb
from benchmarks.inputs.simulated_tables import simulated_places, simulated_points, simulated_years

INDICATORS = 30
SYSTEM = {"id": "place", "indicators": {f"x{n}": {"group": f"group {n % 4}"} for n in range(INDICATORS)}}
Work = tuple[str, list[str], Callable[[], object]]
"""What it is on, its command, and its call."""


def of_models(folder: Path, rows: int) -> Iterator[Work]:
    def training(what: str, table, **options) -> Work:
        table.to_csv(path := folder / f"{len(table.columns)}.csv", index=False)
        words = [f"data.{name}={value}" for name, value in (options | {"path": path}).items()]
        call = partial(urbanlab.fit, table, **options)
        return what, ["train", "model=ordinal_ensemble", "data=table", *words], call

    both = simulated_places(2 * rows, INDICATORS, seed=7)
    table, new, run, other = both[:rows], both[rows:], folder / "0", folder / "other"
    yield training(f"{rows:,} rows", table, target="target", levels=5)
    new.to_csv(path := folder / "new.csv", index=False)
    for verb in ("predict", "evaluate"):
        call = partial(getattr(urbanlab, verb), run, new)
        yield f"{rows:,} rows", [verb, f"run={run}", f"input={path}"], call
    urbanlab.fit(folder / f"{INDICATORS + 2}.csv", "target", levels=5, model="logistic", output_dir=other)
    yield "two such runs", ["compare", f"runs=[{run},{other}]"], partial(urbanlab.compare, run, other)
    yield training(f"{rows:,} located rows", simulated_points(rows), target="price")
    years = simulated_years(rows // 15, INDICATORS)
    yield training(f"a forecast from {len(years):,} rows", years, target="target", horizon=2, time="year")


def of_cities(folder: Path, cities: int) -> Iterator[Work]:
    table, size = simulated_places(cities, INDICATORS, seed=8), f"{cities:,} places"
    table.to_csv(path := folder / "cities.csv", index=False)
    (system := folder / "system.yaml").write_text(yaml.safe_dump(SYSTEM))
    for verb in ("grade", "typology"):
        call = partial(getattr(urbanlab, verb), table, system)
        yield size, [verb, f"table={path}", f"indicators={system}"], call
    call = partial(urbanlab.efficiency, table, ["x0", "x1", "x2"], ["x3", "x4"])
    yield size, ["efficiency", f"table={path}", "inputs=[x0,x1,x2]", "outputs=[x3,x4]"], call
    years, sources = simulated_years(cities, INDICATORS).set_index(["place", "year"]), []
    for first in range(0, INDICATORS, 3):
        years.iloc[:, first : first + 3].to_csv(folder / f"source-{first}.csv")
        sources.append({"path": f"source-{first}.csv", "id": "place", "time": "year"})
    (recipe := folder / "panel.yaml").write_text(yaml.safe_dump({"sources": sources}))
    yield f"ten files of {size} in 15 years", ["panel", f"recipe={recipe}"], partial(urbanlab.panel, recipe)


def timed(rows: int, cities: int, in_python: bool = True) -> Iterator[Timing]:
    logging.getLogger("urbanlab").setLevel(logging.ERROR)
    with TemporaryDirectory() as name:
        folder, number = Path(name), 0
        for works in (of_models(folder, rows), of_cities(folder, cities)):
            for what, words, call in works:
                cost = run_verb(*words, f"output_dir={folder / str(number)}")
                # The first call of a kind also imports.
                own = (
                    f" ({best_time(call, 1 if words[0] == 'train' and number else 2):.2f})"
                    if in_python
                    else ""
                )
                yield Timing.of(f"`{words[0]}`, {what}{own}", cost)
                number += 1


def measure() -> Iterator[Timing]:
    return timed(1500, 300)
