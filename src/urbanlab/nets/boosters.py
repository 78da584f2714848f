"""Boosted trees as members of a network. They are kept in its state dict, and have no gradient."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from urbanlab.methods.boosting import Forest, Growth, boost

# Plain trees, and trees with random cuts that only correct a linear model.
_KINDS = (Growth(300, 0, 0.15, share=0.5, bins=64), Growth(300, 0, 0.2, share=0.7, chance=0.2))


class Boosters(nn.Module):
    """A forest of each kind for each fold. The last of its inputs is a linear model's prediction."""

    kinds = len(_KINDS)

    def __init__(self) -> None:
        super().__init__()
        self.forests: list[Forest] = []

    def fit(self, inputs: Tensor, target: Tensor, seen: Tensor) -> None:
        """From [folds, rows, inputs]. Each kind stops where it does best on the rows that are not `seen`."""
        rows, wanted, own = (each.cpu().numpy() for each in (inputs, target, seen))
        depth = int(np.clip(round(math.log2(len(target)) / 2 - 0.7), 3, 6))
        self.forests = [
            boost(rows, wanted - corrects * rows[..., -1], own, kind._replace(depth=depth))[0]
            for corrects, kind in enumerate(_KINDS)
        ]

    def forward(self, inputs: Tensor, wanted: Sequence[bool] = (True,) * kinds) -> Tensor:
        """[folds, rows, inputs] to [folds, kinds, rows], with the trees of only the `wanted` kinds."""
        rows = inputs.detach().float().cpu().numpy()
        scores = np.zeros((len(rows), self.kinds, rows.shape[1]), np.float32)
        scores[:, 1] = rows[..., -1]
        for kind, forest in enumerate(self.forests):
            scores[:, kind] += forest.predict(rows) if wanted[kind] else 0
        return torch.from_numpy(scores).to(inputs.device)

    def get_extra_state(self) -> list[list[Tensor]]:
        return [[torch.tensor(part) for part in forest] for forest in self.forests]

    def set_extra_state(self, state: list[list[Tensor]]) -> None:
        self.forests = [Forest(*(part.cpu().numpy() for part in forest)) for forest in state]
