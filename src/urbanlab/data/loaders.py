"""Any LightningDataModule of `(x, y)` batches, as a table of places."""

from typing import Any

import numpy as np
import pandas as pd
from lightning import LightningDataModule
from lightning.pytorch.utilities.model_helpers import is_overridden
from torch.utils.data import DataLoader, IterableDataset, WeightedRandomSampler

from urbanlab.core.errors import UserError
from urbanlab.data.batch import Batch
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.target import Target


def dataset_from_loaders(module: LightningDataModule) -> Dataset:
    """Gather its rows, each as a place of its own. Whole numbers are classes, and floats a number.

    If it has a test loader, its own sides become the column of folds.
    """
    name, sides = type(module).__name__, {}
    module.prepare_data()
    for side, stage in (("train", "fit"), ("val", None), ("test", "test")):
        if stage:
            module.setup(stage)
        if is_overridden(f"{side}_dataloader", module, LightningDataModule):
            loader = getattr(module, f"{side}_dataloader")()
            try:
                sides[side] = _in_a_fixed_order(Batch.joined(_of_every_row(loader)))
            except (AttributeError, TypeError, ValueError, RuntimeError) as error:
                raise UserError(f"{name}: its {side} batches are not pairs of tensors (x, y).") from error
    if "train" not in sides:
        raise UserError(f"{name} has no train_dataloader.")
    features, truth = (np.concatenate(part) for part in zip(*sides.values(), strict=True))
    if truth.dtype.kind == "f":
        target = Target("y", (), np.full(len(truth), -1), truth.astype(float), ordered=True)
    else:
        classes, codes = np.unique(truth, return_inverse=True)
        target = Target.of_codes("y", codes, classes.tolist(), ordered=False)
    own = np.repeat(list(sides), [len(rows) for rows, _ in sides.values()]).astype(object)
    return Dataset(
        name=name,
        source=name,
        indicators=pd.DataFrame(features.astype(float)).add_prefix("x"),
        ids=np.arange(1, len(truth) + 1).astype(str).astype(object),
        target=target,
        folds=own if "test" in sides else None,
    )


def _of_every_row(loader: Any) -> Any:
    """A training loader may drop its last rows, or draw some twice and others never."""
    if not isinstance(loader, DataLoader) or not loader.batch_size:
        return loader
    if isinstance(loader.sampler, WeightedRandomSampler):
        return DataLoader(loader.dataset, loader.batch_size, collate_fn=loader.collate_fn)
    if loader.drop_last:
        sampler = None if isinstance(loader.dataset, IterableDataset) else loader.sampler
        return DataLoader(loader.dataset, loader.batch_size, sampler=sampler, collate_fn=loader.collate_fn)
    return loader


def _in_a_fixed_order(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """A loader may shuffle, and runs are paired and resumed row by row."""
    features, truth = (tensor.numpy() for tensor in batch)
    order = np.lexsort((truth, batch.places.numpy()))
    return features[order], truth[order]
