"""Fifty simulated CSV files of 3,000 places over 25 years, with two columns each, joined into one panel.
The rows of each file are shuffled, and 3% are absent. The peer is pandas' `read_csv`, then the quicker of
`concat` on an index and a chain of outer merges; it matches no spellings and audits nothing. The two panels
must be equal.
"""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

import urbanlab
from benchmarks.harness import Timing, best_time, run_anew
from urbanlab.tables.writing import write_csv

SOURCES, PLACES, YEARS = 50, 3000, 25
KEYS = ["id", "time"]


def write_sources(folder: Path) -> Path:
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([[f"Town {n}" for n in range(PLACES)], range(2000, 2000 + YEARS)])
    sources = []
    for number in range(SOURCES):
        logs = rng.normal(8, 1, (2, PLACES, 1)) + rng.normal(0.05, 0.05, (2, PLACES, YEARS)).cumsum(axis=2)
        table = pd.DataFrame(np.exp(logs).reshape(2, -1).T.round(2), cells, [f"x{number}", f"y{number}"])
        write_csv(
            table.reset_index(names=KEYS).sample(frac=0.97, random_state=number), folder / f"{number}.csv"
        )
        sources.append({"path": f"{number}.csv", "id": "id", "time": "time"})
    (folder / "panel.yaml").write_text(yaml.safe_dump({"sources": sources}))
    return folder / "panel.yaml"


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        recipe = write_sources(Path(folder))
        paths = [recipe.with_name(f"{number}.csv") for number in range(SOURCES)]
        peers = {
            "concat": lambda: pd.concat([pd.read_csv(path, index_col=KEYS) for path in paths], axis=1),
            "merge": lambda: reduce(lambda a, b: a.merge(b, "outer", KEYS), map(pd.read_csv, paths)),
        }
        pd.testing.assert_frame_equal(
            urbanlab.panel(recipe).sort_values(KEYS, ignore_index=True), peers["merge"]()
        )
        peer = min(best_time(work, 2) for work in peers.values())
        yield Timing(
            "`urbanlab.panel`, with the audit",
            best_time(lambda: urbanlab.panel(recipe), 2),
            None,
            "pandas",
            peer,
        )
        yield Timing.of("The whole command, with its files and report", run_anew("panel", f"recipe={recipe}"))
