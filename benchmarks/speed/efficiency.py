"""DEA scores of 300 simulated places, input orientation. The peer is the quicker of one call of SciPy's
`linprog` for each place, and dealib where it is installed (`pip install --no-deps dealib`, since it pins an
old NumPy). The scores must equal `linprog`'s to 1e-9.
"""

from collections.abc import Iterator
from importlib import import_module, util

import numpy as np

from benchmarks.harness import Timing, best_time
from benchmarks.inputs import plain_dea
from urbanlab.methods.frontier.dea import Frontier
from urbanlab.methods.frontier.programs import ROLES, Model

PLACES = 300


def one_by_one(x: np.ndarray, y: np.ndarray, variable: bool) -> list[float]:
    return [
        plain_dea.radial((*place, None), (x, y, None), variable, "input") for place in zip(x, y, strict=True)
    ]


def case(inputs: int, outputs: int, variable: bool) -> Timing:
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, (PLACES, 1)) * rng.lognormal(0, 0.4, (PLACES, inputs))
    y = np.exp(np.log(x).mean(axis=1, keepdims=True)) * rng.lognormal(0, 0.3, (PLACES, outputs))
    model = Model(
        np.repeat(ROLES[:2], [inputs, outputs]), "radial", "input", variable, np.ones(inputs + outputs)
    )
    methods = {
        "urbanlab": lambda: Frontier(np.c_[x, y], model).own.scores,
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
