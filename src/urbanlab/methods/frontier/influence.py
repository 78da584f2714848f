"""How much each place on the frontier holds down the scores of the others."""

import numpy as np
import pandas as pd

from urbanlab.methods.frontier.dea import Frontier


def influence(frontier: Frontier) -> pd.DataFrame:
    """For each peer: how many places lean on it, and how far the others' scores rise if it is left out.

    Only a place that has it as a peer can change, so no other program is solved again.
    """
    own = frontier.own
    places, slots = np.nonzero((own.shares > 0) & (own.scores < 1)[:, None])
    peers = own.peers[places, slots]
    rises = pd.Series(np.maximum(frontier.scores_without(places, peers) - own.scores[places], 0)).groupby(
        peers
    )
    others = len(own.scores) - 1
    return pd.DataFrame(
        {"peer_of": rises.size(), "mean_rise": rises.sum() / others, "largest_rise": rises.max()}
    )
