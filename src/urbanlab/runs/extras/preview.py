"""Real and generated rows side by side, as the plain values from which a report draws them."""

from typing import Any

import numpy as np
import torch

from urbanlab.core.spec import DataSpec
from urbanlab.methods.generation.fidelity import SAMPLE
from urbanlab.methods.generation.strata import Strata
from urbanlab.methods.sampling import subsample
from urbanlab.nets.grid import Grid

_PICTURES, _POINTS = 3, 60


def sample_preview(
    spec: DataSpec, strata: Strata, real: tuple[np.ndarray, np.ndarray], made: tuple[np.ndarray, np.ndarray]
) -> dict[str, Any]:
    """For each stratum, a few rows as the networks see them, and more on the real rows' principal plane.

    `real` and `made` hold features and their targets.
    """
    grid, centre = Grid(spec.features, spec.themes), real[0].mean(axis=0)
    plane = np.zeros((2, spec.features))
    axes = np.linalg.svd(subsample(real[0], SAMPLE) - centre, full_matrices=False)[2][:2]
    plane[: len(axes)] = axes

    def shown(features: np.ndarray, target: np.ndarray, code: int) -> dict[str, np.ndarray]:
        rows = features[strata.codes(target) == code]
        pictures = grid(torch.from_numpy(subsample(rows, _PICTURES) - centre))[:, 0].double().numpy()
        return {
            "pictures": pictures.round(2),
            "points": ((subsample(rows, _POINTS) - centre) @ plane.T).round(3),
        }

    return {
        "classes": [
            {"name": name, "real": shown(*real, code), "generated": shown(*made, code)}
            for code, name in enumerate(strata.names)
        ],
        "grouped_by": "class" if spec.classes else "range of the target",
    }
