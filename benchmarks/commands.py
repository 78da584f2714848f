"""Every verb, at three sizes.

Simulated tables, which no default was tuned on. The command's time includes start-up and its report; most
of a small command is the import of torch and Lightning. Python's is one call of the function on a
DataFrame, after a first call has paid for the imports. `train` is with `mlp`, so that the framework shows
and not the model.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

import urbanlab
from benchmarks.harness import run_verb
from benchmarks.simulated_tables import simulated_places
from urbanlab.studies.compare import compare

INDICATORS = 30
SYSTEM = {"id": "place", "indicators": {f"x{n}": {"group": f"group {n % 4}"} for n in range(INDICATORS)}}
Case = tuple[str, int, list[str], Callable[[], object]]


def cases(folder: Path, rows: int, cities: int) -> Iterator[Case]:
    many, few = simulated_places(rows, INDICATORS, seed=7), simulated_places(cities, INDICATORS, seed=8)
    many.to_csv(folder / "many.csv", index=False)
    few.to_csv(folder / "few.csv", index=False)
    (folder / "system.yaml").write_text(yaml.safe_dump(SYSTEM))

    def fit(model: str) -> urbanlab.Run:
        return urbanlab.fit(many, "target", levels=5, model=model, output_dir=folder / model)

    data = ["data=table", f"data.path={folder}/many.csv", "data.target=target", "data.levels=5"]
    runs = [fit("logistic").folder, folder / "mlp"]
    yield "train", rows, ["model=mlp", *data], lambda: fit("mlp")
    yield (
        "predict",
        rows,
        [f"run={runs[1]}", f"input={folder}/many.csv"],
        lambda: urbanlab.predict(runs[1], many),
    )
    yield "compare", rows, [f"runs=[{runs[0]},{runs[1]}]"], lambda: compare(runs)
    table = [f"table={folder}/few.csv", f"indicators={folder}/system.yaml"]
    yield "grade", cities, table, lambda: urbanlab.grade(few, SYSTEM)
    yield "typology", cities, table, lambda: urbanlab.typology(few, SYSTEM)
    production = [table[0], "id=place", "inputs=[x0,x1,x2]", "outputs=[x3,x4]"]
    yield (
        "efficiency",
        cities,
        production,
        lambda: urbanlab.efficiency(few, ["x0", "x1", "x2"], ["x3", "x4"], id="place"),
    )


def measure() -> pd.DataFrame:
    table: dict[str, dict[str, str]] = {}
    for size, counts in {"Small": (200, 30), "Usual": (2_000, 300), "Ten times": (20_000, 3_000)}.items():
        with TemporaryDirectory() as scratch:
            for verb, rows, words, call in cases(Path(scratch), *counts):
                cost = run_verb(verb, *words, f"output_dir={scratch}/{verb}")
                if size == "Small" and verb != "train":
                    call()
                start = time.perf_counter()
                call()
                table.setdefault(verb, {"Verb": f"`{verb}`"})[f"{size}: rows; command; Python"] = (
                    f"{rows:,}; {cost.seconds:.1f} s, {cost.peak_mb / 1024:.1f} GB; "
                    f"{time.perf_counter() - start:.2f} s"
                )
    return pd.DataFrame(table.values())
