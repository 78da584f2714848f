"""A small simulated table, for examples."""

import numpy as np
import pandas as pd


def simulated_towns(towns: int = 200, seed: int = 0) -> pd.DataFrame:
    """Simulated towns whose `gdp` follows from their `people` and `wage`, but not from `coast`."""
    random = np.random.default_rng(seed)
    people, wage = random.lognormal(10, 1, towns).round(), random.lognormal(3, 0.5, towns).round(1)
    return pd.DataFrame(
        {
            "town": [f"Simulated town {number + 1}" for number in range(towns)],
            "people": people,
            "wage": wage,
            "coast": random.choice(["yes", "no"], towns),
            "gdp": (people * wage * random.lognormal(0, 0.25, towns)).round(),
        }
    )
