"""How much each place on the frontier holds down the scores of the others."""

import numpy as np
import pandas as pd

from urbanlab.methods.frontier.dea import Frontier


def influence(frontier: Frontier, places: np.ndarray) -> pd.DataFrame:
    """For each peer: how many rows lean on it, and how far the others' scores rise if it is left out.

    `places` numbers every row's place, and a place is left out with all its rows, which would otherwise
    stand in for each other. Only a row that has it as a peer can change, so no other is solved again.
    """
    own, peers = frontier.own, places[frontier.own.peers]
    leaning = (own.shares > 0) & (own.scores < 1)[:, None] & (peers != places[:, None])
    rows, absent = np.unique([np.nonzero(leaning)[0], peers[leaning]], axis=1)
    rises = np.maximum(frontier.scores_without(rows, absent, places) - own.scores[rows], 0)
    by_peer = pd.Series(rises).groupby(absent)
    others = len(places) - np.bincount(places)[np.unique(absent)]
    columns = {"peer_of": by_peer.size(), "mean_rise": by_peer.sum() / others, "largest_rise": by_peer.max()}
    return pd.DataFrame(columns)
