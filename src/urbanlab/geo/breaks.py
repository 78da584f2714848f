"""Classes for a map's colours."""

import numpy as np
from mapclassify import NaturalBreaks

from urbanlab.geo.seeding import seeded


def natural_breaks(values: np.ndarray, classes: int) -> np.ndarray:
    """The largest value of each class, for classes that vary least within. Few values make fewer classes."""
    if len(distinct := np.unique(values)) <= classes:
        return distinct
    with seeded(0):
        return NaturalBreaks(values, classes).bins
