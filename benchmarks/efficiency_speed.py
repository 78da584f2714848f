"""DEA scores.

300 simulated places, input orientation. The peers are one call of SciPy's `linprog` for each place against
all places, and dealib where it is installed (`pip install --no-deps dealib`, since it pins an old NumPy).
The difference is the largest from `linprog`'s scores.
"""

from importlib import import_module, util

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from benchmarks.harness import best_time
from urbanlab.methods.frontier.dea import Frontier

PLACES = 300


def one_by_one(x: np.ndarray, y: np.ndarray, variable: bool) -> np.ndarray:
    convex = ([np.r_[0, np.ones(PLACES)]], [1]) if variable else ()
    return np.array(
        [
            linprog(
                np.eye(1, PLACES + 1)[0],
                np.r_[np.c_[-used, x.T], np.c_[0 * made, -y.T]],
                np.r_[0 * used, -made],
                *convex,
            ).fun
            for used, made in zip(x, y, strict=True)
        ]
    )


def case(inputs: int, outputs: int, variable: bool) -> dict:
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, (PLACES, 1)) * rng.lognormal(0, 0.4, (PLACES, inputs))
    y = np.exp(np.log(x).mean(axis=1, keepdims=True)) * rng.lognormal(0, 0.3, (PLACES, outputs))
    methods = {
        "urbanlab": lambda: Frontier(x, y, variable=variable, orientation="input").measure(x, y).scores,
        "linprog": lambda: one_by_one(x, y, variable),
    }
    if util.find_spec("dealib"):
        methods["dealib"] = lambda: import_module("dealib").dea(x, y, rts="vrs" if variable else "crs").eff
    return {
        "inputs, outputs, returns": f"{inputs}, {outputs}, {'variable' if variable else 'constant'}",
        **{f"{name}, s": best_time(method, 2) for name, method in methods.items()},
        "difference": np.abs(methods["urbanlab"]() - methods["linprog"]()).max(),
    }


def measure() -> pd.DataFrame:
    return pd.DataFrame([case(2, 1, False), case(2, 1, True), case(3, 2, False), case(3, 2, True)])
