"""The coordinates in which a generator draws and a discriminator looks."""

import torch
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.methods.generation.class_moments import class_moments
from urbanlab.nets.conditions import at_target, knots


class ClassWhitening(nn.Module):
    """Between features and whitened deviations from the mean of a row's class, or of its number.

    In these coordinates plain noise already has each class's mean and the indicators' correlations, and
    the discriminator sees a slight break of a tight relation as clearly as a gross error elsewhere.
    Without `whiten`, the coordinates are each feature's training range, put on -1 to 1.
    """

    means: Tensor
    colouring: Tensor
    whitening: Tensor
    low: Tensor
    high: Tensor

    def __init__(self, spec: DataSpec, whiten: bool) -> None:
        super().__init__()
        self.whiten, self.spec = whiten, spec
        self.register_buffer("means", torch.zeros(knots(spec), spec.features))
        for name in ("colouring", "whitening"):
            self.register_buffer(name, torch.eye(spec.features))
        for name in ("low", "high"):
            self.register_buffer(name, torch.zeros(spec.features))

    def fit(self, features: Tensor, target: Tensor) -> None:
        low, high = features.aminmax(dim=0)
        if self.whiten:
            members = at_target(torch.eye(len(self.means)), target.cpu(), self.spec).double().numpy()
            ordered = self.spec.ordered or not self.spec.classes
            arrays = class_moments(features.cpu().double().numpy(), members, ordered)
            moments = [torch.from_numpy(array).float() for array in arrays]
        else:
            half = ((high - low) / 2).clamp_min(1e-6)
            moments = [(high + low) / 2, half.diag(), (1 / half).diag()]
        for buffer, fitted in zip(self.buffers(), [*moments, low, high], strict=True):
            buffer.copy_(fitted)

    def features(self, deviations: Tensor, target: Tensor) -> Tensor:
        """Clamping lets many rows sit exactly on a bound, as with an indicator that is often zero."""
        means = at_target(self.means, target, self.spec)
        return (means + _product(deviations, self.colouring)).clamp(self.low, self.high)

    def deviations(self, features: Tensor, target: Tensor) -> Tensor:
        return _product(features - at_target(self.means, target, self.spec), self.whitening)


def _product(rows: Tensor, matrix: Tensor) -> Tensor:
    """In full precision, since whitening magnifies rounding errors."""
    with torch.autocast(rows.device.type, enabled=False):
        return rows @ matrix
