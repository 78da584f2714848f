"""Boosted trees as members of a network. They are kept in its state dict, and have no gradient."""

from typing import Any

import lightgbm
import numpy as np
import torch
from torch import Tensor, nn

# Plain trees, and trees with random cuts that only correct a linear model.
_KINDS = ({"feature_fraction": 0.4}, {"feature_fraction": 0.7, "extra_trees": True})
_LR, _MOST_TREES, _PATIENCE = 0.1, 400, 20


class Boosters(nn.Module):
    """A booster of each kind for each fold. The last of its inputs is a linear model's prediction."""

    kinds = len(_KINDS)

    def __init__(self) -> None:
        super().__init__()
        self.boosters: list[list[lightgbm.Booster]] = []

    def fit(self, inputs: Tensor, target: Tensor, folds: Tensor) -> None:
        """From [folds, rows, inputs]. Each stops where it does best on the fold that it leaves out."""
        rows, self.boosters = len(target), []
        shared = {
            "objective": "regression",
            "learning_rate": _LR,
            "num_leaves": int(np.clip(rows**0.5 / 4, 4, 63)),
            "min_data_in_leaf": int(np.clip(rows // 60, 2, 20)),
            "lambda_l2": 1.0,
            "max_bin": 63,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": torch.get_num_threads(),
            "verbose": -1,
        }
        for fold, own in enumerate(inputs.cpu().numpy()):
            held, boosters = (folds == fold).cpu().numpy(), []
            for corrects, kind in enumerate(_KINDS):
                wanted = target.cpu().numpy() - corrects * own[:, -1]
                seen = lightgbm.Dataset(own[~held], wanted[~held], params=shared)
                checks = [seen.create_valid(own[held], wanted[held])] if held.any() else []
                stops = [lightgbm.early_stopping(_PATIENCE, verbose=False) for _ in checks]
                boosters.append(lightgbm.train(shared | kind, seen, _MOST_TREES, checks, callbacks=[*stops]))
            self.boosters.append(boosters)

    def forward(self, inputs: Tensor, wanted: Tensor | None = None) -> Tensor:
        """[folds, rows, inputs] to [folds, kinds, rows], with the trees only where that mask has `wanted`."""
        rows = inputs.detach().float().cpu().numpy()
        scores = np.zeros((len(rows), self.kinds, rows.shape[1]), np.float32)
        scores[:, 1] = rows[..., -1]
        asked = np.ones(scores.shape, bool) if wanted is None else wanted.expand(scores.shape).cpu().numpy()
        for fold, boosters in enumerate(self.boosters):
            for kind, booster in enumerate(boosters):
                if (some := asked[fold, kind]).any():
                    scores[fold, kind, some] += booster.predict(
                        rows[fold, some], num_threads=torch.get_num_threads()
                    )
        return torch.from_numpy(scores).to(inputs.device)

    def get_extra_state(self) -> list[list[str]]:
        return [[booster.model_to_string() for booster in fold] for fold in self.boosters]

    def set_extra_state(self, state: Any) -> None:
        self.boosters = [[lightgbm.Booster(model_str=text) for text in fold] for fold in state]
