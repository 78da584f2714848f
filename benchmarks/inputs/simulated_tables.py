"""Simulated tables of any size, for timing."""

import numpy as np
import pandas as pd


def simulated_places(rows: int, indicators: int, seed: int = 0) -> pd.DataFrame:
    """Skewed indicators that share five traits, and a target that follows from those."""
    rng = np.random.default_rng(seed)
    traits = rng.standard_normal((rows, 5))
    logs = traits @ rng.normal(0, 0.4, (5, indicators)) + 0.5 * rng.standard_normal((rows, indicators))
    frame = pd.DataFrame(np.exp(logs).round(5)).add_prefix("x")
    frame.insert(0, "place", [f"simulated {number}" for number in range(rows)])
    target = traits[:, 0] + np.tanh(traits[:, 1] * traits[:, 2]) + 0.1 * rng.standard_normal(rows)
    return frame.assign(target=target.round(5))
