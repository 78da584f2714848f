"""Whole `train` commands of `ordinal_ensemble` and of our `lightgbm`, at their defaults and on one split.
In brackets is each one's test accuracy or R². California's run also scores new regions, with a second fit.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, Timing, real_data, run_verb
from benchmarks.inputs.simulated_tables import simulated_places
from urbanlab.core.files import read_json


def trained(model: str, table: Path, words: str) -> tuple[str, Cost]:
    with TemporaryDirectory() as folder:
        data = "data=table", f"data.path={table}", *words.split()
        cost = run_verb("train", f"model={model}", *data, f"output_dir={folder}")
        metrics = read_json(Path(folder, "metrics.json"))
        return f"({metrics['test'][metrics['judged_by']]:.3f})", cost


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        simulated_places(300, 30).to_csv(small := Path(folder, "small.csv"), index=False)
        tables = {
            "300 simulated rows": (small, "data.target=target data.levels=5"),
            "The counties, five folds": (
                real_data() / "xu2023/counties.csv",
                "data.target=level10 data.id=county data.drop=[level5] split=kfold split.column=fold",
            ),
            "California": (real_data() / "california/housing.csv", "data.target=median_house_value"),
        }
        for name, data in tables.items():
            (score, cost), (theirs, peer) = (
                trained(model, *data) for model in ("ordinal_ensemble", "lightgbm")
            )
            yield Timing.of(f"{name} {score}", cost, f"`lightgbm` {theirs}", peer.seconds)
