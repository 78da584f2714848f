"""Further targets of one run, such as each kind of venue. Each is a whole run in a folder of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

PARTS = "kinds"
_COLUMNS = {"target": "target", "prediction": "prediction", "p_1": "probability"}


def part_folders(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(folder.glob(f"{PARTS}/*/metrics.json"))}


def with_parts(predictions: pd.DataFrame, parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """With columns such as `cafe_probability`, from each part's predictions of the same rows."""
    columns = {
        f"{name}_{title}": pd.to_numeric(part[column]).astype(float if column == "p_1" else "Int16").array
        for name, part in parts.items()
        for column, title in _COLUMNS.items()
        if column in part
    }
    return predictions.assign(**columns)


def part_scores(parts: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The entry of `metrics.json`, from each part's own."""
    scores = {
        name: {key: entry for key, entry in metrics.items() if key.startswith(("test", "val"))}
        for name, metrics in parts.items()
    }
    return {PARTS: scores} if scores else {}
