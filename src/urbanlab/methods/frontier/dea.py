"""Data envelopment analysis: places measured against the best practice among some places."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from urbanlab.core.progress import tracked
from urbanlab.methods.frontier import programs
from urbanlab.methods.frontier.programs import Envelopment, Measure, Model

# Up to this many reference places, finding the frontier's members costs more than it saves.
_FEW = 400
# Programs times reference places in one batch, which then fits the processor's cache.
_BATCH = 150_000


class Frontier:
    """`amounts` has a row for each place, with a positive input and a positive output."""

    def __init__(self, amounts: np.ndarray, model: Model) -> None:
        self.amounts, self.model = amounts, model
        kind = programs.slacks_based if model.slacks_based else programs.radial
        self._measure = kind(model.roles, model.orientation)

    @cached_property
    def own(self) -> Envelopment:
        """The frontier's own places. Under super-efficiency, those on it are scored against the others."""
        found = self._envelop(self.amounts, self._members, self._measure)
        if self.model.method != "super_sbm":
            return found
        scores, best = found.scores.copy(), np.flatnonzero(found.scores == 1)
        scores[best] = self._envelop(self.amounts[best], self._with_runners_up, self._beyond, best).scores
        return replace(found, scores=scores)

    def scores(self, amounts: np.ndarray) -> np.ndarray:
        """Of other places, which score over 1 beyond the frontier."""
        scores = self._envelop(amounts, self._members, self._measure).scores
        if self.model.slacks_based and (beyond := np.isnan(scores)).any():
            scores[beyond] = self._envelop(amounts[beyond], self._members, self._beyond).scores
        return scores

    def scores_without(self, places: np.ndarray, absent: np.ndarray) -> np.ndarray:
        """Of the frontier's own `places`, each with one other place `absent`."""
        return self._envelop(self.amounts[places], self._with_runners_up, self._measure, absent).scores

    @property
    def _beyond(self) -> Measure:
        return programs.super_efficiency(self.model.roles, self.model.orientation)

    @cached_property
    def _members(self) -> np.ndarray:
        return self._outermost(np.arange(len(self.amounts)))

    @cached_property
    def _with_runners_up(self) -> np.ndarray:
        """Every place that can be on the frontier once a single member has gone."""
        others = np.setdiff1d(np.arange(len(self.amounts)), self._members)
        return np.union1d(self._members, self._outermost(others))

    def _outermost(self, rows: np.ndarray) -> np.ndarray:
        """Rows with the same frontier as all. A place inside the frontier of a sample cannot be on it."""
        if len(rows) <= _FEW:
            return rows
        sample = np.random.default_rng(0).choice(rows, len(rows) // 8, replace=False)
        rows = self._not_inside(rows, self._outermost(sample))
        return self._not_inside(rows, rows)

    def _not_inside(self, rows: np.ndarray, reference: np.ndarray) -> np.ndarray:
        shrink = programs.radial(self.model.roles, "input")
        return rows[~(self._envelop(self.amounts[rows], reference, shrink).scores < 1)]

    def _envelop(
        self, places: np.ndarray, reference: np.ndarray, measure: Measure, absent: np.ndarray | None = None
    ) -> Envelopment:
        absent = np.full(len(places), -1) if absent is None else absent
        size = max(_BATCH // (len(reference) + 10 * places.shape[1]), 64)
        batches = np.array_split(np.arange(len(places)), len(places) // size + 1)
        amounts = self.amounts[reference]
        parts = [
            programs.envelop(places[rows], amounts, reference != absent[rows, None], self.model, measure)
            for rows in tracked(batches, "Linear programs")
        ]
        names = [field.name for field in fields(Envelopment)]
        found = Envelopment(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
        return replace(found, peers=reference[found.peers])
