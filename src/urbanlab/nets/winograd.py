"""Convolutions of small grids with a third of the multiplications (Lavin and Gray, 2016)."""

import numpy as np
import torch
from torch import Tensor, nn

_POINTS = (0, 1, -1, 2, -0.5)
# Beyond a result of 4 x 4, rounding errors grow. Below the others, the transforms cost more than they save.
_WIDEST, _FEWEST_CHANNELS, _FEWEST_ROWS = 4, 64, 32


class WinogradConv(nn.Conv2d):
    """Equal to `nn.Conv2d` with a padding of 1 and no bias, and twice as quick in fp32 on a CPU.

    A convolution is a product of polynomials. So the grid and the kernel are evaluated at a few points,
    multiplied there, and interpolated. With a stride, each phase of the grid counts as further channels.

    Examples
    --------
    >>> layer, grids = WinogradConv(64, 8, kernel=3, stride=1, side=4), torch.randn(50, 64, 4, 4)
    >>> torch.allclose(layer(grids), torch.conv2d(grids, layer.weight, padding=1), atol=1e-4)
    True
    """

    of_grid: Tensor
    of_kernel: Tensor
    of_products: Tensor

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, side: int) -> None:
        super().__init__(inputs, outputs, kernel, stride, padding=1, bias=False)
        self.result = (side + 2 - kernel) // stride + 1
        self.pays = self.result <= _WIDEST and inputs >= _FEWEST_CHANNELS
        if self.pays:
            for name, matrix in _transforms(side, kernel, stride, self.result).items():
                self.register_buffer(name, torch.from_numpy(matrix).float(), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        if not (self.pays and x.is_cpu and len(x) >= _FEWEST_ROWS) or torch.is_autocast_enabled("cpu"):
            return super().forward(x)
        grids, kernels = self._evaluated(self.of_grid, x), self._evaluated(self.of_kernel, self.weight)
        cells = self.of_products.expand(len(x), -1, -1) @ (grids @ kernels.mT).transpose(0, 1)
        return cells.unflatten(1, (self.result, self.result)).permute(0, 3, 1, 2)

    def _evaluated(self, transform: Tensor, squares: Tensor) -> Tensor:
        """[n, channels, side, side] to [points, n, phases x channels]."""
        values = transform.expand(len(squares), -1, -1) @ squares.permute(0, 2, 3, 1).flatten(1, 2)
        return values.view(len(squares), self.of_products.shape[1], -1).transpose(0, 1)


def _transforms(side: int, kernel: int, stride: int, result: int) -> dict[str, np.ndarray]:
    taps = kernel // stride
    points = result + taps - 1

    def evaluation(terms: int) -> np.ndarray:
        """The last point is infinity, where a polynomial is its highest term."""
        return np.vstack([np.vander(_POINTS[: points - 1], terms, increasing=True), np.eye(terms)[-1]])

    def squared(matrix: np.ndarray, phases: np.ndarray) -> np.ndarray:
        line = np.einsum("pt,tfc->pfc", matrix, phases.reshape(-1, stride, phases.shape[1]))
        return np.einsum("pfc,qgd->pqfgcd", line, line).reshape(-1, phases.shape[1] ** 2)

    padding = np.eye(points * stride, side, k=-1)
    return {
        "of_grid": squared(np.linalg.inv(evaluation(points)).T, padding),
        "of_kernel": squared(evaluation(taps), np.eye(kernel)),
        "of_products": np.kron(evaluation(result), evaluation(result)).T.copy(),
    }
