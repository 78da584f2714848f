"""Simulated panels in the shape of the competitiveness study's data, made from a fixed seed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.tables.dataset import SIMULATED, Dataset
from urbanlab.tables.target import Target

NOTICE = "The data is simulated. For the real data, give data.source=xu2023."
_SEED = 2023
_TRAITS = 12


@dataclass(frozen=True)
class _Shape:
    years: tuple[int, ...]
    theme_sizes: tuple[int, ...]
    raw_themes: int
    """The first themes grow with a place's size. The rest are per head."""
    level_counts: tuple[int, ...]
    """The real data's rows in each of ten levels."""


_SHAPES = {
    "city": _Shape(
        years=tuple(range(2012, 2020)),
        theme_sizes=(32,) * 9 + (31,) * 10 + (32,) * 7 + (31,) * 6,
        raw_themes=19,
        level_counts=(1209, 654, 199, 97, 54, 21, 12, 6, 2, 10),
    ),
    "county": _Shape((2019,), (7, 7, 7, 6, 6, 6, 6), 4, (13, 48, 88, 209, 521, 605, 402, 154, 31, 5)),
}


def simulate_panel(unit: str, levels: int) -> Dataset:
    """Each place has a skewed size and lasting traits. Its indicators and level follow from them."""
    shape, rng = _SHAPES[unit], np.random.default_rng(_SEED)
    rows, periods, themes = sum(shape.level_counts), len(shape.years), len(shape.theme_sizes)
    places = rows // periods
    theme = np.repeat(np.arange(themes), shape.theme_sizes)

    def lasting(width: int, drift: float) -> np.ndarray:
        steps = drift * rng.standard_normal((periods, places, width))
        return (rng.standard_normal((places, width)) + steps.cumsum(axis=0)).reshape(rows, width)

    traits = lasting(_TRAITS, drift=0.05)
    size = 0.8 * traits[:, 0] + 0.1 * traits[:, 0] ** 2
    wealth = 0.5 * traits[:, 1] + 0.25 * size + 0.04 * np.repeat(np.arange(periods), places)
    loadings = rng.normal(0, 0.15, (_TRAITS, themes))[:, theme] + rng.normal(0, 0.07, (_TRAITS, len(theme)))
    logs = (
        rng.uniform(0, 9, len(theme))
        + np.outer(size, theme < shape.raw_themes)
        + np.outer(wealth, rng.uniform(-0.2, 1.2, len(theme)))
        + traits @ loadings
        + 0.3 * lasting(len(theme), drift=0.2)
    )
    index = size + wealth + 0.2 * np.tanh(traits[:, 2] * traits[:, 1]) + 0.1 * lasting(1, drift=0.4)[:, 0]
    level = np.repeat(np.arange(10), shape.level_counts)[index.argsort().argsort()] * levels // 10

    names = [f"theme{t + 1:02}_{n + 1:02}" for t, count in enumerate(shape.theme_sizes) for n in range(count)]
    target = Target.of_codes("level", level, range(levels), ordered=True)
    return Dataset(
        name=f"{unit}{levels} (simulated)",
        source=SIMULATED,
        indicators=pd.DataFrame(np.exp(logs), columns=names),
        ids=np.tile(np.array([f"simulated_{unit}_{n + 1:04}" for n in range(places)], dtype=object), periods),
        target=target,
        time=np.repeat(shape.years, places).astype(str).astype(object) if periods > 1 else None,
        themes={name: name.partition("_")[0] for name in names},
        id_column=unit,
        time_column="year" if periods > 1 else None,
        notes=tuple(target.describe()),
        notice=NOTICE,
    )
