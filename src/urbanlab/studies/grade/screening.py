"""Which indicators drive the scores, and how few of them keep the ranking of places that were held out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from urbanlab.methods.ranking.backprop import fit_backprop
from urbanlab.methods.ranking.impact import mean_impact_values
from urbanlab.methods.ranking.kernel_mean import KernelMean
from urbanlab.methods.ranking.ranks import rank_correlations
from urbanlab.methods.sampling import subsample
from urbanlab.methods.side_by_side import side_by_side
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.ranking import Ranking
from urbanlab.tables.features.scaling import Scaler

FOLDS = 5
NETWORKS = ("grnn", "bp")
_RANDOM_ORDERS = 20
# MIV calls a network 8 times per indicator and row, so a large table is thinned evenly.
_FITTED_ROWS, _MOVED_ROWS = 2000, 300


@dataclass(frozen=True)
class Screening:
    impacts: pd.DataFrame
    """Each indicator's MIV, most important first, and whether it is kept."""
    sizes: pd.DataFrame
    """For each size of set and each way to order the indicators, the held-out rank correlation."""
    summary: pd.DataFrame
    """One row: `kept`, and held out: `rank_correlation`, `mean_rank_shift`, `r2_grnn` and `r2_bp`."""


@dataclass(frozen=True)
class _Fit:
    impacts: pd.DataFrame
    predictions: dict[str, np.ndarray]
    orders: dict[str, np.ndarray]
    """Columns from most to least important, by each measure."""
    size: int


def screen(ranking: Ranking, options: GradeOptions) -> Screening:
    """The networks, the order of the indicators and the size of the set never see a held-out place."""
    keys, scores = ranking.places.keys, ranking.closeness(ranking.weights)
    place = pd.factorize(keys["id"], sort=True)[0]
    rng = np.random.default_rng(options.seed)
    folds = (rng.permutation(place.max() + 1) % FOLDS)[place]
    in_order = np.lexsort([place, scores.round(12)])
    parts = [*(in_order[folds[in_order] != fold] for fold in range(FOLDS)), in_order]
    *fits, final = side_by_side(lambda rows: _fit(ranking, rows, place, options), parts)

    def held_out(results: Iterable[np.ndarray]) -> np.ndarray:
        """Each row from the fit that did not see it."""
        by_fold = [result[folds == fold] for fold, result in enumerate(results)]
        return np.concatenate(by_fold)[folds.argsort(kind="stable").argsort()]

    full, chosen = ranking.ranks(ranking.weights), options.screen_by
    curves = {
        name: rank_correlations(held_out(_nested_ranks(ranking, fit.orders[name]) for fit in fits), full)
        for name in final.orders
    }
    shuffled = (rng.permutation(final.orders[chosen]) for _ in range(_RANDOM_ORDERS))
    curves["random"] = np.mean([rank_correlations(_nested_ranks(ranking, o), full) for o in shuffled], axis=0)
    smaller = held_out(_nested_ranks(ranking, fit.orders[chosen][: fit.size])[:, -1] for fit in fits)
    summary = {
        "kept": final.size,
        "rank_correlation": rank_correlations(smaller, full)[0],
        "mean_rank_shift": np.abs(smaller - full).mean(),
    }
    for name in NETWORKS:
        errors = held_out(fit.predictions[name] for fit in fits) - scores
        summary[f"r2_{name}"] = 1 - (errors**2).mean() / scores.var()

    times_kept = np.concatenate([fit.orders[chosen][: fit.size] for fit in fits])
    impacts = final.impacts.assign(folds_kept=np.bincount(times_kept, minlength=len(ranking.weights)))
    impacts = impacts.iloc[final.orders[chosen]].reset_index(drop=True)
    impacts.insert(1, "kept", impacts.index < final.size)
    return Screening(impacts, pd.DataFrame({"size": impacts.index + 1, **curves}), pd.DataFrame([summary]))


def _fit(ranking: Ranking, rows: np.ndarray, place: np.ndarray, options: GradeOptions) -> _Fit:
    values, scores = ranking.places.values, ranking.closeness(ranking.weights)
    fitted = subsample(rows, _FITTED_ROWS)
    impacts, predictions = pd.DataFrame({"indicator": ranking.places.system.names}), {}
    scaler = Scaler.fit(values[fitted], "log")

    def scale(raw: np.ndarray) -> np.ndarray:
        return scaler(raw).astype(np.float32)

    features = scale(values)
    for name in NETWORKS:
        predict = _regression(name, features[fitted], scores[fitted], place[fitted], options.seed)
        predictions[name] = predict(features)
        impacts[f"miv_{name}"], impacts[f"classic_{name}"] = mean_impact_values(
            predict, values[subsample(rows, _MOVED_ROWS)], scale
        )
    impacts["weight"] = ranking.weights
    weighted = impacts[ranking.weights > 0].drop(columns="indicator").abs()
    orders = {
        name: column.sort_values(ascending=False, kind="stable").index.to_numpy()
        for name, column in weighted.items()
    }
    orders["forward"] = ranking.closeness.of_rows(fitted).forward_order(ranking.weights)
    nested = _nested_ranks(ranking, orders[options.screen_by], rows)
    enough = rank_correlations(nested, nested[:, -1]) >= options.screening_target - 1e-12
    return _Fit(impacts, predictions, orders, 1 + int(enough.argmax()) if enough.any() else len(enough))


def _nested_ranks(ranking: Ranking, order: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Column k holds the ranks by the first k + 1 indicators of `order`."""
    weights = np.zeros((len(ranking.weights), len(order)))
    weights[order] = np.triu(np.ones(len(order))) * ranking.weights[order, None]
    return ranking.ranks(weights, rows)


def _regression(
    network: str, features: np.ndarray, scores: np.ndarray, places: np.ndarray, seed: int
) -> Callable[[np.ndarray], np.ndarray]:
    """From scaled indicators to scores, through a network that sees the scores standardised."""
    mean, spread = scores.mean(), scores.std() or 1.0
    target = (scores - mean) / spread
    net = (
        KernelMean(features, target, places=places)
        if network == "grnn"
        else fit_backprop(features, target, seed)
    )
    return lambda rows: mean + spread * net(rows).astype(float).ravel()
