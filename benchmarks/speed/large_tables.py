"""Whole commands on simulated tables in Parquet. `train` has ten levels and `ordinal_ensemble`, with our
`lightgbm` beside it on the same split up to a million cells; each one's test accuracy is in brackets. The
self-organising map has 25 x 15 units.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.harness import Cost, Timing, run_anew, run_verb
from benchmarks.inputs.simulated_tables import simulated_places
from urbanlab.core.files import read_json
from urbanlab.tables.examples.shrinking_cities import POPULATIONS, SHRINKING_SYSTEM, shrinking_cities

SIZES = ((200, 10), (2_000, 45), (20_000, 45), (200_000, 45), (1_000, 2_000))


def trained(model: str, table: Path) -> tuple[str, Cost]:
    data = "data=table", f"data.path={table}", "data.target=target", "data.levels=10"
    with TemporaryDirectory() as folder:
        cost = run_verb("train", f"model={model}", *data, f"output_dir={folder}")
        return f"({read_json(Path(folder, 'metrics.json'))['test']['accuracy']:.1%})", cost


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        table, system = Path(folder, "table.parquet"), Path(folder, "system.yaml")
        for places, indicators in SIZES:
            simulated_places(places, indicators).to_parquet(table)
            accuracy, cost = trained("ordinal_ensemble", table)
            task = f"`train`, {places:,} x {indicators:,} {accuracy}"
            if places * indicators > 1e6:
                yield Timing.of(task, cost)
            else:
                theirs, peer = trained("lightgbm", table)
                yield Timing.of(task, cost, f"`lightgbm` {theirs}", peer.seconds)
        system.write_text(yaml.safe_dump(SHRINKING_SYSTEM))
        populations = [f"{option}={column}" for option, column in POPULATIONS.items()]
        data = "data=table", f"data.path={table}", "data.id=city", "data.drop=[region,simulated_kind]"
        for rows in (100_000, 1_000_000):
            shrinking_cities(rows).frame.to_parquet(table, index=False)
            yield Timing.of(
                f"`typology`, {rows:,} x 12",
                run_anew("typology", f"table={table}", f"indicators={system}", *populations),
            )
            yield Timing.of(
                f"`train model=sofm`, {rows:,} x 14",
                run_anew("train", "model=sofm", "model.size=25x15", *data),
            )
