"""The rows that a run learned from, as hashes, so that they are never scored as new ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import atomic
from urbanlab.tables.dataset import Dataset

SEEN = "seen.npy"
# Coarser rows than this are equal by chance, and only their ids tell them apart.
_DISTINCT = 0.9


def save_seen(dataset: Dataset, rows: np.ndarray, indicators: Sequence[str], folder: Path) -> None:
    with atomic(folder / SEEN) as partial:
        np.save(partial, _hashes(dataset, indicators)[:, rows])


def were_seen(dataset: Dataset, indicators: Sequence[str], folder: Path) -> np.ndarray:
    """Whether each row has the indicators and the target of one that the run learned from."""
    if not (folder / SEEN).exists():
        return np.zeros(len(dataset), dtype=bool)
    seen, own = np.load(folder / SEEN, allow_pickle=False), _hashes(dataset, indicators)
    kind = 0 if len(np.unique(seen[0])) >= _DISTINCT * seen.shape[1] else 1
    return np.isin(own[kind], seen[kind])


def _hashes(dataset: Dataset, indicators: Sequence[str]) -> np.ndarray:
    """[2, rows]: without and with the id. Numbers are rounded, since a file may hold fewer digits."""
    assert dataset.target
    frame = dataset.indicators[sorted(set(indicators) & set(dataset.indicators))]
    frame = pd.concat([frame, pd.Series(dataset.target.labels)], axis=1, ignore_index=True)
    frame = frame.astype(
        {name: "float32" if kind.kind == "f" else "str" for name, kind in frame.dtypes.items()}
    )
    named = pd.concat([frame, pd.Series(dataset.ids, name="id").astype("str")], axis=1)
    return np.array([pd.util.hash_pandas_object(each, index=False) for each in (frame, named)])
