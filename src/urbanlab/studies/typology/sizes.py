"""Would another number of types suit the places better, or k-means?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_score

from urbanlab.methods.sampling import subsample
from urbanlab.studies.typology.options import TypologyOptions
from urbanlab.studies.typology.search import Grouping, search

MOST_COMPARED = 2000
K_MEANS_STARTS = 40
_EFFORT = 0.2


def compare_sizes(points: np.ndarray, chosen: Grouping, options: TypologyOptions) -> pd.DataFrame:
    """A row per map size, on at most 2,000 evenly spaced places. Sizes with too few places are skipped."""
    sample = subsample(points, MOST_COMPARED)
    distances = pairwise_distances(sample)
    distinct = len(np.unique(sample, axis=0))

    def silhouette(labels: np.ndarray) -> float:
        defined = 1 < len(np.unique(labels)) < len(labels)
        return silhouette_score(distances, labels, metric="precomputed") if defined else np.nan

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
        means = KMeans(lattice.units, n_init=K_MEANS_STARTS, random_state=options.seed).fit_predict(sample)
        rows.append(
            {
                "map": str(lattice),
                "chosen": is_chosen,
                "types": len(np.unique(grouping.units)),
                "smallest_type": np.unique(units, return_counts=True)[1].min(),
                "stability": grouping.stability.mean(),
                "silhouette": silhouette(units),
                "k_means_silhouette": silhouette(means),
                "explained": explained(units),
                "k_means_explained": explained(means),
            }
        )
    return pd.DataFrame(rows)
