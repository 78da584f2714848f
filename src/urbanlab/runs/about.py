"""`data.json`: what prediction and reports need of a run's data, and what ties the run to its rows."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json
from urbanlab.data.places import Places
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.migration import about_from_1
from urbanlab.tables.splits import Split

log = logging.getLogger(__name__)

ABOUT = "data.json"


def read_about(folder: Path) -> dict[str, Any]:
    return about_from_1(read_json(folder / ABOUT))


def split_hash(splits: Sequence[Split]) -> str:
    sides = [
        np.sort(rows).astype(np.int64) for split in splits for rows in (split.train, split.val, split.test)
    ]
    return hashlib.sha256(b"|".join(rows.tobytes() for rows in sides)).hexdigest()


def describe_data(places: Places, splits: Sequence[Split], folder: Path) -> None:
    """Say what was read, and save it. A folder that was started on other rows or another split is refused."""
    dataset, target = places.dataset, places.dataset.target
    for line in filter(None, [*dataset.describe(), dataset.notice]):
        log.info(line)
    about = {
        "name": dataset.name,
        "hash": dataset.digest,
        "split_hash": split_hash(splits),
        "keys_hash": _keys_hash(places),
        "lines": dataset.describe(),
        "id_column": dataset.id_column,
        "time_column": dataset.time_column,
        "name_column": None if dataset.names is None else dataset.names.name,
        "periods": [] if dataset.time is None else [str(period) for period in pd.unique(dataset.time)],
        "target": target.name if target else None,
        "classes": target.classes if target else [],
        "ordered": bool(target and target.ordered),
        "cuts": target.cuts if target else [],
        "percentages": sorted(dataset.percentages),
        "places": {"_target_": f"{type(places).__module__}.{type(places).__qualname__}"},
        "extra": places.saved(),
    }
    if not (folder / ABOUT).exists():
        write_json(about, folder / ABOUT)
        return
    saved = read_json(folder / ABOUT)
    if saved["hash"] != about["hash"] or saved.get("keys_hash", about["keys_hash"]) != about["keys_hash"]:
        raise UserError(
            f"The data in {dataset.name} has changed since {folder} was started. Start a new run."
        )
    if not (
        saved["split_hash"] == about["split_hash"]
        if "split_hash" in saved
        else _as_in_1(places, splits, folder)
    ):
        raise UserError(
            f"{folder} was started on another split of {dataset.name}, so its fits may have seen these "
            "test rows. Give another output_dir."
        )


def _keys_hash(places: Places) -> str:
    """Of what the data's own hash leaves out: the periods, the blocks and the classes' names."""
    dataset = places.dataset
    keys = dataset.time, dataset.groups, dataset.target and np.array(dataset.target.classes, dtype=object)
    parts = [pd.util.hash_array(np.asarray(key)).tobytes() for key in keys if key is not None]
    return hashlib.sha256(b"|".join(parts)).hexdigest()


def _as_in_1(places: Places, splits: Sequence[Split], folder: Path) -> bool:
    """Whether a run of format 1, which kept no hash of its split until it finished, had this one.

    Its split followed from the hashed rows and settings, unless it had a column of folds that no hashed file
    held, or blocks of like rows, which are now found otherwise.
    """
    dataset = places.dataset
    if (folder / "metrics.json").exists() and not (folder / "pilot").exists():
        return read_json(folder / "metrics.json")["split_hash"] == split_hash(splits)
    from_a_frame = not RunFolder.open(folder).settings["data"].get("path") and type(places) is Places
    return not (dataset.folds is not None and from_a_frame and dataset.twins is None) and (
        dataset.blocks is None or type(places) is not Places
    )
