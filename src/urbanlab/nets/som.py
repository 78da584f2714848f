"""Self-organising maps (Kohonen 1982), many at once."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from urbanlab.methods.som.lattice import Lattice

# Rows go in chunks whose scores stay in a CPU's cache. A GPU wants few, large chunks.
_CPU_SCORES, _GPU_SCORES = 2**18, 2**26
_FEW_UNITS = 16


class SelfOrganisingMaps(nn.Module):
    """`starts` independent maps on one grid."""

    codebook: Tensor
    positions: Tensor
    cells: Tensor
    xs: Tensor
    ys: Tensor

    def __init__(self, lattice: Lattice, features: int, starts: int = 1) -> None:
        super().__init__()
        self.lattice = lattice
        self.register_buffer("codebook", torch.zeros(starts, lattice.units, features))
        positions = torch.tensor(lattice.positions, dtype=torch.float32)
        (xs, column), (ys, row) = (axis.unique(return_inverse=True) for axis in positions.T)
        geometry = {"positions": positions, "xs": xs, "ys": ys, "cells": row * len(xs) + column}
        for name, value in geometry.items():
            self.register_buffer(name, value, persistent=False)

    def start_from_samples(self, rows: Tensor) -> None:
        """Each map takes its own random rows, all different where there are enough."""
        starts, units, _ = self.codebook.shape
        picks = [torch.randperm(max(len(rows), units))[:units] % len(rows) for _ in range(starts)]
        self.codebook.copy_(rows[torch.stack(picks)])

    def start_from_pca(self, rows: Tensor) -> None:
        """A flat sheet on the first two principal components, with its long side along the first."""
        mean = rows.mean(0)
        scatter = sum((part - mean).T @ (part - mean) for part in rows.split(2**14))
        variances, axes = torch.linalg.eigh(torch.as_tensor(scatter).cpu().double() / len(rows))
        axes = axes * axes.gather(0, axes.abs().argmax(0, keepdim=True)).sign()
        spans = (axes * variances.clamp(min=0).sqrt()).T.flip(0)[:2].to(rows)
        sheet = self.positions - self.positions.mean(0)
        sheet = sheet[:, sheet.amax(0).argsort(descending=True, stable=True)]
        sheet = sheet / sheet.std(0, correction=0).clamp(min=1e-6)
        # One feature has one component, along which the units then stand in their order.
        if len(spans) == 1:
            sheet = torch.linspace(-1.5, 1.5, len(sheet)).to(rows)[:, None]
        self.codebook.copy_(mean + sheet @ spans)

    def forward(self, rows: Tensor) -> Tensor:
        """The nearest unit, by start and row."""
        return torch.cat([_best(scores) for _, scores in self._scores(rows)], dim=1)

    def totals(self, rows: Tensor) -> Tensor:
        """For each unit, the sum of the rows that it wins, and their number as a last column."""
        starts, units, features = self.codebook.shape
        totals = rows.new_zeros(starts, units, features + 1)
        for chunk, scores in self._scores(rows):
            winners = _best(scores)
            if units <= _FEW_UNITS:
                totals += scores.zero_().scatter_(1, winners[:, None], 1) @ chunk
            else:
                for total, won in zip(totals, winners, strict=True):
                    total.index_add_(0, won, chunk)
        return totals

    def batch_update(self, totals: Tensor, radius: float, step: float = 1) -> None:
        """w_j = sum_i h(j, c_i) x_i / sum_i h(j, c_i), with c_i the unit nearest to x_i.

        h = exp(-d^2 / (2 radius^2)) in the grid distance d. It is a product of one factor for x and one
        for y, so two small matrices stand in for one of units x units. A unit out of all reach stays put.
        Units move `step` times the way there: overshooting shakes the map out of poor local optima.
        """
        starts, _, width = totals.shape
        sheet = totals.new_zeros(len(self.ys) * len(self.xs), starts * width)
        sheet[self.cells] = totals.transpose(0, 1).flatten(1)
        sheet = _gaussian(self.ys, radius) @ sheet.view(len(self.ys), -1)
        sheet = _gaussian(self.xs, radius) @ sheet.view(len(self.ys), len(self.xs), -1)
        smooth = sheet.view(-1, starts, width)[self.cells].transpose(0, 1)
        sums, mass = smooth[..., :-1], smooth[..., -1:]
        self.codebook.lerp_(torch.where(mass > 0, sums / mass, self.codebook), step)

    def online_update(self, rows: Tensor, rate: float, radius: float) -> None:
        """w_j += rate (x - w_j) for the winner and each unit closer to it than `radius`. One row per map."""
        pull = rows[:, None] - self.codebook
        winners = torch.linalg.vector_norm(pull, dim=2).argmin(1)
        apart = torch.linalg.vector_norm(self.positions - self.positions[winners, None], dim=2, keepdim=True)
        # The margin keeps rounding from splitting a hexagon's six neighbours at a radius of exactly 1.
        self.codebook.addcmul_(pull, apart < max(radius - 1e-4, 0.5), value=rate)

    def errors(self, rows: Tensor) -> tuple[np.ndarray, np.ndarray]:
        """By start and row: the distance to the nearest unit, and whether the runner-up fails to touch it.

        Their means are the quantisation error and the topographic error (Kiviluoto 1996).
        """
        distances, firsts, seconds = [], [], []
        maps = torch.arange(len(self.codebook), device=rows.device)[:, None]
        for chunk, scores in self._scores(rows):
            firsts.append(first := _best(scores))
            seconds.append(_best(scores.scatter_(1, first[:, None], -torch.inf)))
            distances.append(torch.linalg.vector_norm(chunk[:, :-1] - self.codebook[maps, first], dim=2))
        distance, *pair = (torch.cat(parts, dim=1).cpu().numpy() for parts in (distances, firsts, seconds))
        return distance, ~self.lattice.touch(*pair)

    def _scores(self, rows: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Chunks of rows with a 1 appended, and x.w - |w|^2 / 2, which is highest for the nearest unit.

        Both are measured from the codebook's mean, so that rows far from zero lose no precision.
        Each chunk's scores overwrite the last, since fresh memory costs as much as the product.
        """
        starts, units, _ = self.codebook.shape
        centre = self.codebook.mean(dim=(0, 1))
        flat = self.codebook.flatten(0, 1) - centre
        flat = torch.cat([flat, -(flat * (flat / 2 + centre)).sum(1, keepdim=True)], dim=1)
        size = max(256, (_CPU_SCORES if rows.is_cpu else _GPU_SCORES) // max(flat.shape))
        room = flat.new_empty(len(flat) * min(size, len(rows)))
        for part in rows.split(size):
            chunk = functional.pad(part, (0, 1), value=1)
            scores = torch.mm(flat, chunk.T, out=room[: len(flat) * len(part)].view(len(flat), -1))
            yield chunk, scores.view(starts, units, -1)


def _best(scores: Tensor) -> Tensor:
    """argmax over units. On a CPU, pooling is vectorised across the rows and argmax is not."""
    if not scores.is_cpu:
        return scores.argmax(1)
    channels_last = scores[:, :, None].permute(0, 3, 1, 2)
    return functional.max_pool2d(channels_last, (scores.shape[1], 1), return_indices=True)[1].flatten(1)


def _gaussian(axis: Tensor, radius: float) -> Tensor:
    exponent = ((axis[:, None] - axis) / max(radius, 1e-3)).square() / -2
    # Cut off before the products become subnormal numbers, which are very slow.
    return torch.where(exponent > -30, exponent.exp(), 0)
