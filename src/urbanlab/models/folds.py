"""Folds within the training rows, for models that choose or weigh their own parts."""

import torch
from torch import Tensor

from urbanlab.data.batch import Batch
from urbanlab.tables.splits import deal_folds


def inner_folds(rows: Batch, folds: int, seed: int) -> Tensor:
    """Each row's fold. A place stays whole, and each fold has its share of every class or fifth."""
    target = rows.target.cpu()
    strata = target.argsort().argsort() * 5 // len(target) if target.is_floating_point() else target
    return torch.from_numpy(deal_folds(rows.places.cpu().numpy(), strata.numpy(), folds, seed))
