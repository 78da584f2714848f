"""The authors' transposed, padded and mirrored files as rows of places."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.scaling import Scaler
from urbanlab.tables.target import Target
from urbanlab.tables.xu2023.files import is_published, layout

# Places, years and indicators. Sample n + places x years is sample n reversed.
_SHAPES = {"city": (283, 8, 1008), "county": (2076, 1, 45)}
_FIRST_YEAR = 2012
_PADDING = -1.0


def read_published(unit: str, levels: int, root: Path, with_twins: bool) -> Dataset:
    """A row for each place and year or, `with_twins`, every sample as published, with its side."""
    places, years, indicators = _SHAPES[unit]
    sides = layout(unit, levels)
    samples = pd.concat([_read_side(root, *files, levels).assign(side=side) for side, files in sides.items()])
    samples = samples.sort_index()
    original = (samples.index.to_numpy() - 1) % (places * years)
    values = samples.drop(columns=["label", "side"]).to_numpy(copy=True)
    rows = np.arange(len(samples))
    if not with_twins:
        mirrored = samples.index > places * years
        values[mirrored] = values[mirrored, ::-1]
        rows = np.unique(original, return_index=True)[1]
        values = values[rows, :indicators]

    target = Target.of_codes("level", samples["label"].to_numpy()[rows], range(levels), ordered=True)
    changed = [name for files in sides.values() for name in files if not is_published(root / name, name)]
    return Dataset(
        name=f"{unit}{levels} (xu2023)",
        source="xu2023",
        indicators=_numbered(values),
        ids=np.array([f"c{place + 1:04}" for place in original[rows] % places], dtype=object),
        target=target,
        time=(_FIRST_YEAR + original[rows] // places).astype(str).astype(object) if years > 1 else None,
        folds=samples["side"].to_numpy(dtype=object) if with_twins else None,
        twins=original if with_twins else None,
        id_column=unit,
        time_column="year" if years > 1 else None,
        notes=(
            *target.describe(),
            "The authors scaled these values over all rows before they published them.",
        ),
        notice=f"These files differ from the published ones: {listing(changed)}." if changed else None,
    )


def with_mirror_twins(dataset: Dataset) -> Dataset:
    """As published: min-max by indicator and by sample, padding to a square, and each row reversed."""
    assert dataset.target
    values = dataset.indicators.to_numpy()
    values = Scaler.fit(values, "minmax")(values).T
    values = Scaler.fit(values, "minmax")(values).T * 2 - 1
    padding = int(np.ceil(np.sqrt(values.shape[1]))) ** 2 - values.shape[1]
    values = np.pad(values, ((0, 0), (0, padding)), constant_values=_PADDING)
    twice = np.tile(np.arange(len(dataset)), 2)
    return replace(
        dataset,
        indicators=_numbered(np.vstack([values, values[:, ::-1]])),
        ids=dataset.ids[twice],
        target=replace(
            dataset.target, codes=dataset.target.codes[twice], values=dataset.target.values[twice]
        ),
        time=None if dataset.time is None else dataset.time[twice],
        twins=twice,
        themes={},
    )


def _numbered(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"f{number + 1}" for number in range(values.shape[1])])


def _read_side(root: Path, features: str, labels: str, levels: int) -> pd.DataFrame:
    for name in (features, labels):
        if not (root / name).is_file():
            raise UserError(
                f"{root / name} is missing. Is data.root a whole copy of the authors' repository?"
            )
    try:
        samples = pd.read_csv(root / features, index_col=0).T.astype(float)
        samples = samples.join(pd.read_csv(root / labels, index_col=0)["label"], how="outer")
        samples.index = samples.index.str.lstrip("xor").astype(int)
        if not np.isfinite(samples.to_numpy()).all() or not samples["label"].isin(range(levels)).all():
            raise ValueError("values or labels are missing")
    except (ValueError, KeyError) as error:
        raise UserError(
            f"{root / features} and its labels are not in the published layout: {error}."
        ) from error
    return samples
