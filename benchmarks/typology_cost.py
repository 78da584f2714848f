"""Whole commands: a typology of the census, and a million rows.

Start-up, reading, maps and report are included. The large tables are simulated, in Parquet. Memory grows
with the table itself, and not with rows times units: a million rows' distances to 375 units would take
1,500 MB more.
"""

import tempfile
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.census import POPULATIONS, SYSTEM, census_cities
from benchmarks.harness import real_data, run_verb
from urbanlab.tables.shrinking_cities import SHRINKING_SYSTEM, shrinking_cities


def measure() -> pd.DataFrame:
    populations = [f"{option}={column}" for option, column in POPULATIONS.items()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def saved(frame, system):
            table, indicators = folder / f"{len(frame)}.parquet", folder / f"{len(frame)}.yaml"
            frame.to_parquet(table, index=False)
            indicators.write_text(yaml.safe_dump(system), encoding="utf-8")
            return table, ["typology", f"table={table}", f"indicators={indicators}", *populations]

        boundaries = f"boundaries={real_data() / 'china_census/prefectures.geojson'}"
        commands = {
            "typology, 297 census cities, with maps": [
                *saved(census_cities(real_data()), SYSTEM)[1],
                boundaries,
            ]
        }
        for rows in (100_000, 1_000_000):
            table, commands[f"typology, {rows:,} x 12"] = saved(
                shrinking_cities(rows).frame, SHRINKING_SYSTEM
            )
            commands[f"train model=sofm, {rows:,} x 14, 25 x 15 map"] = [
                *("train", "model=sofm", "model.size=25x15", "data=table", f"data.path={table}"),
                *("data.id=city", "data.drop=[region,simulated_kind]"),
            ]
        costs = {
            name: run_verb(*words, f"output_dir={folder / str(number)}")
            for number, (name, words) in enumerate(commands.items())
        }
    return pd.DataFrame(
        {"command": name, "seconds": cost.seconds, "peak MB": round(cost.peak_mb)}
        for name, cost in costs.items()
    )
