"""DEA scores of 300 simulated places, input orientation. The peer is the quicker of one call of SciPy's
`linprog` for each place, and dealib where it is installed (`pip install --no-deps dealib`, since it pins an
old NumPy). The scores must equal `linprog`'s to 1e-9.
"""

from collections.abc import Iterator
from importlib import import_module, util

import numpy as np
from scipy.optimize import linprog

from benchmarks.harness import Timing, best_time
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


def case(inputs: int, outputs: int, variable: bool) -> Timing:
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, (PLACES, 1)) * rng.lognormal(0, 0.4, (PLACES, inputs))
    y = np.exp(np.log(x).mean(axis=1, keepdims=True)) * rng.lognormal(0, 0.3, (PLACES, outputs))
    methods = {
        "urbanlab": lambda: Frontier(x, y, variable=variable, orientation="input").measure(x, y).scores,
        "linprog": lambda: one_by_one(x, y, variable),
    }
    if util.find_spec("dealib"):
        methods["dealib"] = lambda: import_module("dealib").dea(x, y, rts="vrs" if variable else "crs").eff
    np.testing.assert_allclose(methods["urbanlab"](), methods["linprog"](), atol=1e-9)
    seconds = {name: best_time(method, 2) for name, method in methods.items()}
    ours, peer = seconds.pop("urbanlab"), min(seconds, key=seconds.get)
    task = f"{inputs + outputs} columns, {'variable' if variable else 'constant'} returns"
    return Timing(task, ours, None, peer, seconds[peer])


def measure() -> Iterator[Timing]:
    yield from (case(2, 1, False), case(2, 1, True), case(3, 2, False), case(3, 2, True))
