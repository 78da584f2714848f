"""Whole commands: a typology of the census, and a million rows.

Start-up, reading, maps and report are included. The large tables are simulated, in Parquet. Memory grows with
the table itself, and not with rows times units: a million rows' distances to 375 units would be 1,500 MB.
"""

import tempfile
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.census import POPULATIONS, SYSTEM, census_cities
from benchmarks.harness import real_data, run_python, run_verb
from urbanlab.tables.examples.shrinking_cities import SHRINKING_SYSTEM

LARGE = (100_000, 1_000_000)
# In a process of its own, because a child's peak memory starts from its parent's.
SIMULATE = (
    "import sys; from urbanlab.tables.examples.shrinking_cities import shrinking_cities; "
    "shrinking_cities(int(sys.argv[1])).frame.to_parquet(sys.argv[2], index=False)"
)


def typology_of(table, system):
    indicators = table.with_suffix(".yaml")
    indicators.write_text(yaml.safe_dump(system), encoding="utf-8")
    populations = [f"{option}={column}" for option, column in POPULATIONS.items()]
    return ["typology", f"table={table}", f"indicators={indicators}", *populations]


def commands(folder):
    table, boundaries = folder / "census.csv", real_data() / "china_census/prefectures.geojson"
    census_cities(real_data()).to_csv(table, index=False)
    yield "typology, census cities, with maps", [*typology_of(table, SYSTEM), f"boundaries={boundaries}"]
    for rows in LARGE:
        table = folder / f"{rows}.parquet"
        run_python("-c", SIMULATE, rows, table)
        yield f"typology, {rows:,} simulated rows x 12", typology_of(table, SHRINKING_SYSTEM)
        model = ["train", "model=sofm", "model.size=25x15"]
        data = ["data=table", f"data.path={table}", "data.id=city", "data.drop=[region,simulated_kind]"]
        yield f"train model=sofm, {rows:,} simulated rows x 14, 25 x 15 map", [*model, *data]


def measure() -> pd.DataFrame:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, words in commands(Path(folder)):
            cost = run_verb(*words, f"output_dir={folder}/run-{len(rows)}")
            rows.append({"command": name, "seconds": cost.seconds, "peak MB": round(cost.peak_mb)})
    return pd.DataFrame(rows)
