"""Real and generated rows side by side, as the plain values from which a report draws them."""

from typing import Any

import numpy as np
import torch

from urbanlab.core.spec import DataSpec
from urbanlab.methods.generation.fidelity import SAMPLE
from urbanlab.methods.sampling import subsample
from urbanlab.nets.grid import Grid

_PICTURES, _POINTS = 3, 60


def sample_preview(
    spec: DataSpec, real: np.ndarray, real_codes: np.ndarray, made: np.ndarray, made_codes: np.ndarray
) -> dict[str, Any]:
    """For each class, a few rows as the networks see them, and more on the real rows' principal plane."""
    grid, centre = Grid(spec.features, spec.themes), real.mean(axis=0)
    plane = np.zeros((2, spec.features))
    axes = np.linalg.svd(subsample(real, SAMPLE) - centre, full_matrices=False)[2][:2]
    plane[: len(axes)] = axes

    def shown(rows: np.ndarray) -> dict[str, np.ndarray]:
        pictures = grid(torch.from_numpy(subsample(rows, _PICTURES) - centre))[:, 0].double().numpy()
        return {
            "pictures": pictures.round(2),
            "points": ((subsample(rows, _POINTS) - centre) @ plane.T).round(3),
        }

    return {
        "classes": [
            {
                "name": name,
                "real": shown(real[real_codes == code]),
                "generated": shown(made[made_codes == code]),
            }
            for code, name in enumerate(spec.classes)
        ]
    }
