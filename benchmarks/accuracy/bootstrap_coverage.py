"""How often do the bootstrap intervals of radial scores hold the truth?

Simulated places with uniform inputs and one output, which is a Cobb-Douglas frontier times a true score of
exp(-|N(0, 0.4²)|), in the output orientation. Each row is the mean over every place of its tables, with
200 draws and a nominal level of 95%. The standard error is that of the coverage, over tables. Bias is the
mean score less the mean true score.
"""

import numpy as np
import pandas as pd

from urbanlab.methods.frontier.bootstrap import bootstrap
from urbanlab.methods.frontier.dea import Frontier
from urbanlab.methods.frontier.programs import ROLES, Model

CASES = [(30, 2, False), (100, 2, False), (100, 2, True), (100, 4, False)]
PLACES_IN_ALL, DRAWS = 2400, 200


def trial(places: int, inputs: int, variable: bool, rng: np.random.Generator) -> dict[str, float]:
    x, truth = rng.uniform(1, 3, (places, inputs)), np.exp(-np.abs(rng.normal(0, 0.4, places)))
    y = x.prod(axis=1) ** ((0.8 if variable else 1) / inputs) * truth
    model = Model(np.repeat(ROLES[:2], [inputs, 1]), "radial", "output", variable, np.ones(inputs + 1))
    found = bootstrap(frontier := Frontier(np.c_[x, y], model), DRAWS, 0.95, rng)
    return {
        "coverage": (found["lower"].le(truth) & found["upper"].ge(truth)).mean(),
        "width": (found["upper"] - found["lower"]).mean(),
        "bias of the score": (frontier.own.scores - truth).mean(),
        "of the corrected score": (found["corrected"] - truth).mean(),
    }


def measure() -> pd.DataFrame:
    rng, rows = np.random.default_rng(0), []
    for places, inputs, variable in CASES:
        trials = pd.DataFrame(trial(places, inputs, variable, rng) for _ in range(PLACES_IN_ALL // places))
        case = {"places": places, "inputs": inputs, "returns": "variable" if variable else "constant"}
        coverage = {"coverage": trials["coverage"].mean(), "standard error": trials["coverage"].sem()}
        rows.append(case | {"tables": len(trials)} | coverage | trials.mean().to_dict())
    return pd.DataFrame(rows)
