"""The ensemble for a number: a linear model that guides small perceptrons and boosted trees."""

import numpy as np
import scipy
import torch
from torch import Tensor

from urbanlab.core.spec import DataSpec
from urbanlab.methods.ridge import ridge
from urbanlab.methods.target_scale import TargetScale, smearing
from urbanlab.nets.boosters import Boosters
from urbanlab.nets.encodings import Ramps
from urbanlab.nets.ensemble import RELEVANT, Ensemble, relevance_by_fold, seen_by
from urbanlab.nets.heads import NumberHead
from urbanlab.nets.members import Members

# The weight decay of each kind's hidden layers, and of its linear path.
_SMOOTH, _SHARP = [(1.0, 1.0)], [(0.7, 1.0)]
_RAMPS, _GUIDES = 8, 3


class NumberEnsemble(Ensemble):
    """A weighted mean of the kinds' scores on the fitting scale, corrected for the way back from it.

    Each fold has a ridge regression. All its members see that prediction, and the parts of it that come from
    the place and from its neighbours, since neither trees nor small networks find a sum of many terms soon.
    The perceptrons learn only what it leaves over.
    """

    slopes: Tensor
    intercepts: Tensor
    factor: Tensor

    def __init__(self, spec: DataSpec, folds: int, width: int) -> None:
        super().__init__()
        self._own = spec.features - spec.neighbours
        self.ramps = Ramps(folds, min(spec.features, RELEVANT), _RAMPS)
        self.smooth = Members(folds, _SMOOTH, spec.features + _GUIDES, width, 1)
        self.sharp = Members(folds, _SHARP, self.ramps.outputs + spec.features + _GUIDES, width, 1)
        self.trees, self.head = Boosters(), NumberHead(TargetScale(*spec.scale))
        self.register_buffer("slopes", torch.zeros(folds, spec.features, _GUIDES))
        self.register_buffer("intercepts", torch.zeros(folds, 1, _GUIDES))
        nets = len(_SMOOTH + _SHARP)
        self.register_buffer("weights", torch.tensor([1 / nets] * nets + [0.0] * self.trees.kinds))
        self.register_buffer("factor", torch.ones(()))

    def forward(self, features: Tensor) -> Tensor:
        trees = self.trees(self._guided(features), (self.weights[-self.trees.kinds :] > 0).tolist())
        scores = torch.cat([self.members(features)[..., 0].float(), trees], dim=1).mean(0)
        return self.head((self.weights[:, None] * scores).sum(0)[:, None]) * self.factor

    def members(self, features: Tensor) -> Tensor:
        guided = self._guided(features)
        sharp = torch.cat([self.ramps(features).mT, guided.mT], dim=1).mT
        return torch.cat([self.smooth(guided), self.sharp(sharp)], dim=1) + guided[:, None, :, -1:]

    def log_likelihood(self, features: Tensor, target: Tensor, sublevel: Tensor | None) -> Tensor:
        return self.head.log_likelihood(self.members(features), target)

    def prepare(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        target = self.head.scale.encode(target, torch)
        self.ramps.cpu().fit(features, relevance_by_fold(features, target, seen_by(folds, len(self.slopes))))
        self.trees.forests = []
        own = np.arange(features.shape[1]) < self._own
        for fold in range(len(self.slopes)):
            rows, wanted = features[folds != fold].numpy(), target[folds != fold].numpy()
            slopes, intercept, _ = ridge(rows, wanted)
            parts = np.column_stack([slopes * own, slopes * ~own, slopes])
            self.slopes[fold] = torch.from_numpy(parts).to(self.slopes)
            self.intercepts[fold] = torch.from_numpy(np.r_[-rows.mean(axis=0) @ parts[:, :2], intercept]).to(
                self.slopes
            )

    def finish(self, features: Tensor, target: Tensor, folds: Tensor) -> None:
        """Grow the trees once. The weights have the least squared error and add up to 1 (Breiman, 1996)."""
        guided, fitted = self._guided(features), self.head.scale.encode(target, torch)
        seen = seen_by(folds, len(guided))
        if not self.trees.forests:
            self.trees.fit(guided, fitted, seen)
        trees = (self.trees(guided) * ~seen[:, None]).sum(0).T
        scores = (
            torch.cat([self.unseen_opinions(features, folds)[..., 0], trees], dim=1).cpu().double().numpy()
        )
        errors = scores - fitted.cpu().numpy()[:, None]
        products = errors.T @ errors
        # As much doubt as a few more rows would raise, which evens the weights where rows are few.
        products += np.eye(len(products)) * (4 * products.diagonal().mean() / len(errors) + 1e-12)
        root = np.linalg.cholesky(products)
        weights = scipy.optimize.nnls(root.T, np.linalg.solve(root, np.ones(len(root))))[0]
        weights /= weights.sum()
        self.weights = torch.from_numpy(weights).to(self.weights)
        scale = self.head.scale
        self.factor.fill_(smearing(scale, scale.decode(scores @ weights), target.cpu().numpy()))

    def opinions(self, features: Tensor) -> Tensor:
        return self.members(features).float()

    def _guided(self, features: Tensor) -> Tensor:
        """[folds, rows, inputs]: the features, then the linear model's two parts, and its prediction."""
        each = features.expand(len(self.slopes), -1, -1)
        return torch.cat([each, torch.baddbmm(self.intercepts, each, self.slopes)], dim=2)
