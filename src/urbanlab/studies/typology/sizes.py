"""Would another number of types suit the places better, or k-means?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from urbanlab.methods.sampling import subsample
from urbanlab.methods.som.k_means import k_means, silhouette, squared_distances
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.search import Grouping, search

MOST_COMPARED = 2000
K_MEANS_STARTS = 40
_EFFORT = 0.2


def compare_sizes(points: np.ndarray, chosen: Grouping, options: TypologyOptions) -> pd.DataFrame:
    """A row per map size, on at most 2,000 evenly spaced places. Sizes with too few places are skipped."""
    sample = subsample(points, MOST_COMPARED)
    gaps = squared_distances(sample)
    distances, distinct = np.sqrt(gaps), len(np.unique(sample, axis=0))

    def explained(labels: np.ndarray) -> float:
        within = sample - pd.DataFrame(sample).groupby(labels).transform("mean").to_numpy()
        return 1 - (within**2).sum() / ((sample - sample.mean(axis=0)) ** 2).sum()

    rows = []
    for lattice in options.lattices:
        if lattice.units > distinct or distinct < 2:
            continue
        is_chosen = lattice == options.lattice
        grouping = chosen if is_chosen else search(sample, lattice, replace(options, starts=None), _EFFORT)
        units = subsample(grouping.units, MOST_COMPARED)
        means = k_means(sample, gaps, lattice.units, K_MEANS_STARTS, options.seed)
        rows.append(
            {
                "map": str(lattice),
                "chosen": is_chosen,
                "types": len(np.unique(grouping.units)),
                "smallest_type": np.unique(units, return_counts=True)[1].min(),
                "stability": grouping.stability.mean(),
                "silhouette": silhouette(distances, units),
                "k_means_silhouette": silhouette(distances, means),
                "explained": explained(units),
                "k_means_explained": explained(means),
            }
        )
    return pd.DataFrame(rows)
