"""What holds each place back: its weakest indicators, its obstacles, and the balance of its groups."""

import numpy as np
import pandas as pd

from urbanlab.methods.ranking.diagnosis import coupling_coordination, obstacle_degrees
from urbanlab.studies.grade.ranking import Ranking


def weakest(ranking: Ranking) -> pd.DataFrame:
    """Each place's indicators of lowest standing, which is the share of its year's places that do worse.

    Ties count half, and the heavier of two equal standings comes first.
    Filled values and weights of 0 are passed over.
    """
    places, weights = ranking.places, ranking.weights
    observed = pd.DataFrame(np.where(places.missing, np.nan, ranking.scaled.z)).groupby(ranking.periods)
    standing = ((observed.rank() - 0.5) / observed.transform("count")).to_numpy()
    standing = np.where(weights > 0, standing, np.nan)
    columns = np.lexsort([np.broadcast_to(-weights, standing.shape), standing])[:, : ranking.options.weakest]
    rows, columns = np.arange(len(places)).repeat(columns.shape[1]), columns.ravel()
    medians = pd.DataFrame(places.values).groupby(ranking.periods).transform("median").to_numpy()
    table = places.keys.iloc[rows].assign(
        indicator=np.array(places.system.names)[columns],
        value=places.values[rows, columns],
        median=medians[rows, columns],
        standing=standing[rows, columns],
    )
    return table.dropna(subset="standing")


def obstacles(ranking: Ranking) -> pd.DataFrame:
    """A row for each place and indicator, the place's greatest obstacle first."""
    places, degrees = ranking.places, obstacle_degrees(ranking.scaled.z, ranking.weights)
    rows = np.arange(len(places)).repeat(degrees.shape[1])
    columns = np.argsort(-degrees, axis=1, kind="stable").ravel()
    indicators = ranking.scaled.weight_table[["indicator", "group"]].iloc[columns].reset_index(drop=True)
    table = places.keys.iloc[rows].reset_index(drop=True).join(indicators)
    return table.assign(obstacle=degrees[rows, columns], filled=places.missing[rows, columns])


def coordination(ranking: Ranking) -> pd.DataFrame | None:
    """The coupling and coordination of the groups that have a weight, if there are several."""
    weights = pd.Series(
        {group: ranking.weights[each].sum() for group, each in ranking.places.system.groups.items()}
    )
    weights = weights[weights > 0]
    if len(weights) < 2:
        return None
    scores = ranking.group_scores[weights.index]
    coupling, degree = coupling_coordination(scores.to_numpy(), weights.to_numpy())
    return ranking.places.keys.assign(coupling=coupling, coordination=degree, lagging=scores.idxmin(axis=1))
