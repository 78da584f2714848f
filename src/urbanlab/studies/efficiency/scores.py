"""What one frontier says of its places: their scores, peers, targets and influence."""

import numpy as np
import pandas as pd

from urbanlab.methods.frontier.bootstrap import bootstrap
from urbanlab.methods.frontier.influence import influence
from urbanlab.methods.frontier.programs import TOLERANCE
from urbanlab.studies.efficiency.frontiers import Frontiers
from urbanlab.studies.efficiency.options import RETURNS
from urbanlab.tables.indicators.places import names_of


def score_table(frontiers: Frontiers, rows: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    options, frontier = frontiers.options, frontiers.of(rows)
    constant, variable = (frontiers.of(rows, returns).own for returns in RETURNS)
    scale, size = np.minimum(constant.scores / variable.scores, 1), constant.shares.sum(axis=1)
    right_size = (scale > 1 - TOLERANCE) | (constant.scores >= 1) | (np.abs(size - 1) < TOLERANCE)
    table = frontiers.keys.iloc[rows].assign(
        constant_returns=constant.scores,
        variable_returns=variable.scores,
        scale_efficiency=scale,
        returns_to_scale=np.select(
            [right_size, size < 1, size > 1], ["constant", "increasing", "decreasing"], ""
        ),
        rank=0,
        peers=_peers(frontiers, rows),
        efficiency=frontier.own.scores,
    )
    if options.bootstrap:
        return table.join(bootstrap(frontier, options.bootstrap, options.coverage, rng).set_axis(rows))
    return table


def _peers(frontiers: Frontiers, rows: np.ndarray) -> list[str]:
    """Each place's peers with their weights, heaviest first; none for a place with nothing to gain."""
    own = frontiers.of(rows).own
    keys = frontiers.keys.iloc[rows]
    names = (
        names_of(keys) + " " + keys["time"].astype("str") if frontiers.pooled else names_of(keys)
    ).tolist()
    behind = (own.scores < 1) | (own.slacks > 0).any(axis=1)
    order = np.argsort(-own.shares, axis=1)
    shares, peers = (np.take_along_axis(part, order, 1).tolist() for part in (own.shares, own.peers))
    return [
        "; ".join(
            f"{names[peer]} ({share:.3g})" for peer, share in zip(*mix, strict=True) if shown and share > 0
        )
        for shown, *mix in zip(behind, peers, shares, strict=True)
    ]


def target_table(frontiers: Frontiers, rows: np.ndarray) -> pd.DataFrame:
    """A row for each place and column, in the table's units."""
    frontier = frontiers.of(rows)
    values, own, columns = frontier.amounts, frontier.own, frontiers.places.system.names
    keys = frontiers.keys.filter(["id", "name", "time"]).iloc[rows.repeat(len(columns))]
    return keys.assign(
        column=np.tile(columns, len(rows)),
        role=np.tile(frontier.model.roles, len(rows)),
        value=values.ravel(),
        target=own.targets.ravel(),
        change=(own.targets - values).ravel(),
        relative_change=(own.targets / np.where(values > 0, values, np.nan) - 1).ravel(),
        slack=own.slacks.ravel(),
    )


def influence_table(frontiers: Frontiers, rows: np.ndarray) -> pd.DataFrame:
    places = frontiers.place[rows]
    found = influence(frontiers.of(rows), places).sort_values("mean_rise", ascending=False, kind="stable")
    keys = (
        frontiers.keys.filter(["id", "name", *["time"] * (not frontiers.pooled)]).iloc[rows].set_axis(places)
    )
    return keys[~keys.index.duplicated(keep="last")].loc[found.index].join(found)
