"""Every verb on a small, a usual and a ten times larger input, all simulated, on which no default was tuned.

The tables have 30 indicators. A command's time includes start-up and its report. A Python call's is that of
the function on a DataFrame, in a process that has made its imports. `train` and `augment` use `mlp`, so that
the framework shows and not the model; buildings use `footprint_field`. Each is timed once. Most of a small
command is the import of its libraries: see start_up.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.harness import Timing, run_anew, run_python, run_verb
from benchmarks.inputs.simulated_tables import simulated_places
from urbanlab.geo.buildings.simulated import simulated_city

INDICATORS = 30
SYSTEM = {"id": "place", "indicators": {f"x{n}": {"group": f"group {n % 4}"} for n in range(INDICATORS)}}
SIZES = ((200, 30, 11), (2_000, 300, 36), (20_000, 3_000, 114))
"""Rows to train on, cities to study, and street blocks on the side of a city."""
_CALL = """
import importlib, time, pandas, urbanlab
table = pandas.read_csv({table!r})
for module in {modules}:
    importlib.import_module(f"urbanlab.{{module}}")
start = time.perf_counter()
urbanlab.{call}
print(time.perf_counter() - start)
"""


def in_python(task: str, call: str, table: Path, *modules: str) -> Timing:
    cost = run_python("-c", _CALL.format(call=call, table=str(table), modules=("api", *modules)))
    return Timing(f"{task}, in Python", float(cost.output.split()[-2]), cost.peak_mb)


def on_a_table(folder: Path, rows: int) -> Iterator[Timing]:
    simulated_places(rows, INDICATORS, seed=7).to_csv(table := folder / "rows.csv", index=False)
    data = ["data=table", f"data.path={table}", "data.target=target", "data.levels=5"]
    arguments, mlp, other = "table, 'target', levels=5, model='mlp'", folder / "mlp", folder / "logistic"
    train, predict, compare, augment = (
        f"`{verb}`, {rows:,} rows" for verb in ("train", "predict", "compare", "augment")
    )
    yield Timing.of(train, run_verb("train", "model=mlp", *data, f"output_dir={mlp}"))
    yield in_python(train, f"fit({arguments})", table, "studies.train")
    yield Timing.of(predict, run_anew("predict", f"run={mlp}", f"input={table}"))
    yield in_python(predict, f"predict({str(mlp)!r}, table)", table, "runs.predictor")
    run_verb("train", "model=logistic", "model.steps=10", *data, f"output_dir={other}")
    yield Timing.of(compare, run_anew("compare", f"runs=[{mlp},{other}]"))
    yield in_python(compare, f"compare({str(mlp)!r}, {str(other)!r})", table, "studies.compare")
    yield Timing.of(augment, run_anew("augment", "model=mlp", *data))
    yield in_python(augment, f"augment({arguments})", table, "studies.augment.study")


def on_cities(folder: Path, cities: int) -> Iterator[Timing]:
    simulated_places(cities, INDICATORS, seed=8).to_csv(table := folder / "cities.csv", index=False)
    (system := folder / "system.yaml").write_text(yaml.safe_dump(SYSTEM))
    studies = {
        "grade": ([f"indicators={system}"], repr(str(system)), ["studies.grade.screening"]),
        "typology": ([f"indicators={system}"], repr(str(system)), ["studies.typology.sizes"]),
        "efficiency": (
            ["inputs=[x0,x1,x2]", "outputs=[x3,x4]"],
            "['x0', 'x1', 'x2'], ['x3', 'x4']",
            ["studies.efficiency.study"],
        ),
    }
    for verb, (words, arguments, modules) in studies.items():
        task = f"`{verb}`, {cities:,} places"
        yield Timing.of(task, run_anew(verb, f"table={table}", *words))
        yield in_python(task, f"{verb}(table, {arguments})", table, *modules)


def on_a_map(folder: Path, side: int) -> Iterator[Timing]:
    city, run = simulated_city(side, seed=9), folder / "field"
    for name in ("buildings", "venues"):
        city[name].to_parquet(folder / f"{name}.parquet")
    buildings, size = folder / "buildings.parquet", f"{len(city['buildings']):,} buildings"
    data = ["data=buildings", f"data.buildings={buildings}", f"data.venues={folder}/venues.parquet"]
    yield Timing.of(
        f"`train`, {size}", run_verb("train", "model=footprint_field", *data, f"output_dir={run}")
    )
    yield Timing.of(f"`predict`, {size}", run_anew("predict", f"run={run}", f"input={buildings}"))
    call, modules = f"predict({str(run)!r}, {str(buildings)!r})", ("runs.predictor", "data.buildings")
    yield in_python(f"`predict`, {size}", call, folder / "cities.csv", *modules)


def measure() -> Iterator[Timing]:
    by_size = []
    for rows, cities, side in SIZES:
        with TemporaryDirectory() as name:
            folder = Path(name)
            by_size.append([*on_a_table(folder, rows), *on_cities(folder, cities), *on_a_map(folder, side)])
    for sizes in zip(*by_size, strict=True):
        yield from sizes
