"""How far the ranks depend on the score, the weights and the values that were filled in."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from urbanlab.methods.ranking.closeness import METHODS
from urbanlab.methods.ranking.ranks import central_ranks, doubted_weights, grades, rank_correlations, ranks
from urbanlab.methods.ranking.weights import WEIGHTINGS
from urbanlab.studies.grade.ranking import Ranking
from urbanlab.studies.scaled import Scaled
from urbanlab.tables.indicators.gaps import interpolate, step_variance

Choices = dict[tuple[str, str], np.ndarray]
"""The closeness under each method and weighting, the chosen pair first."""

_CELLS = 2**22
# The draws of the weights that share one draw of the missing values.
_DRAWS_PER_FILLING = 8


def other_choices(ranking: Ranking) -> Choices:
    """Score the places by every method and weighting. If all weights are given, only the method varies."""
    options, scaled = ranking.options, ranking.scaled
    derived = np.isnan(ranking.places.system.given_weights).sum() > 1
    weights = {
        name: scaled.weights_by(name) for name in (options.weighting, *(WEIGHTINGS if derived else ()))
    }
    methods = {
        name: ranking.closeness_by(name, scaled.z) for name in dict.fromkeys([options.method, *METHODS])
    }
    return {(method, name): methods[method](weights[name]) for method, name in product(methods, weights)}


def sensitivity(ranking: Ranking, choices: Choices) -> pd.DataFrame:
    """A row for each method and weighting: how its ranks and grades compare with the chosen pair's."""
    ranked = ranks(np.column_stack(list(choices.values())), ranking.periods)
    graded = np.column_stack([grades(closeness, ranking.cuts(closeness)) for closeness in choices.values()])
    return pd.DataFrame(list(choices), columns=["method", "weighting"]).assign(
        rank_correlation=rank_correlations(ranked, ranked[:, 0]),
        mean_rank_shift=np.abs(ranked - ranked[:, :1]).mean(axis=0),
        same_grade=(graded == graded[:, :1]).mean(axis=0),
    )


def rank_intervals(ranking: Ranking, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
    """The central ranks over the draws, widened to hold the rank under each of the choices in doubt."""
    options = ranking.options
    doubted = list(choices)[: None if options.rank_doubt == "all" else 1]
    drawn = np.hstack([ranks(closeness, ranking.periods) for closeness in _draws(ranking, doubted)])
    best, worst = central_ranks(drawn, options.rank_level)
    plain = ranks(np.column_stack([choices[choice] for choice in doubted]), ranking.periods)
    return np.minimum(best, plain.min(axis=1)), np.maximum(worst, plain.max(axis=1))


def _draws(ranking: Ranking, choices: list[tuple[str, str]]) -> Iterator[np.ndarray]:
    """Blocks of scores, a column per draw. The choices take equal shares of the draws."""
    options, scaled, system = ranking.options, ranking.scaled, ranking.places.system
    everything = options.rank_doubt == "all"
    rng, gap_rng = np.random.default_rng(options.seed), np.random.default_rng([options.seed, 1])
    gaps = _Gaps(scaled) if everything and scaled.places.missing.any() else None
    step = max(1, min(_CELLS // len(scaled.z), _DRAWS_PER_FILLING if gaps else _CELLS))
    members, spread = np.column_stack(list(system.groups.values())), options.weight_spread
    shares = np.array_split(np.arange(options.rank_draws), len(choices))
    for (method, weighting), count in zip(choices, map(len, shares), strict=True):
        weights = doubted_weights(scaled.weights_by(weighting), count, spread, options.drop_chance, rng)
        if everything and system.group_weights:
            weights *= members @ rng.uniform(1 - spread, 1 + spread, (members.shape[1], count))
        for start in range(0, count, step):
            closeness = ranking.closeness_by(method, gaps.draw(gap_rng) if gaps else scaled.z)
            yield closeness(weights[:, start : start + step])


class _Gaps:
    """Other values that the filled cells might have had."""

    def __init__(self, scaled: Scaled) -> None:
        places, self._z = scaled.places, scaled.z
        known = np.where(places.missing, np.nan, scaled.z)
        variance = np.broadcast_to(np.nanvar(known, axis=0), known.shape)
        if (places.missing & ~scaled.borrowed).any():
            walked = interpolate(known, places.keys)[1] * step_variance(known, places.keys)
            variance = np.where(scaled.borrowed, variance, np.fmin(walked, variance))
        # By id, so that the order of the rows changes no interval.
        order = places.keys.filter(["id", "time"]).reset_index(drop=True).pipe(lambda k: k.sort_values([*k]))
        rows, columns = np.nonzero(places.missing[order.index])
        self._cells = order.index.to_numpy()[rows], columns
        self._spread = np.sqrt(variance[self._cells])

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        z = self._z.copy()
        z[self._cells] = rng.normal(z[self._cells], self._spread).clip(0, 1)
        return z
