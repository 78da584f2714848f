"""Data envelopment analysis: places measured against the best practice among some places."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from urbanlab.core.progress import tracked
from urbanlab.methods.frontier import programs
from urbanlab.methods.frontier.programs import Envelopment, Measure, Model

# Up to this many places, finding the frontier's members costs more than it saves.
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
        scores[best] = self._without(best, best, np.arange(len(scores)), self._beyond)
        return replace(found, scores=scores)

    def scores(self, amounts: np.ndarray) -> np.ndarray:
        """Of other places, which score over 1 beyond the frontier."""
        scores = self._envelop(amounts, self._members, self._measure).scores
        if self.model.slacks_based and (beyond := np.isnan(scores)).any():
            scores[beyond] = self._envelop(amounts[beyond], self._members, self._beyond).scores
        return scores

    def scores_without(self, rows: np.ndarray, absent: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Of the frontier's own `rows`, each with one place `absent`. `places` gives every row's place."""
        return self._without(rows, absent, places, self._measure)

    def _without(
        self, rows: np.ndarray, absent: np.ndarray, places: np.ndarray, measure: Measure
    ) -> np.ndarray:
        reference = np.arange(len(places))
        if len(rows) > _FEW:
            # Whichever place goes, the frontier lies among the places now on it and the best of the rest.
            leading = np.isin(places, places[self._members])
            reference = np.union1d(reference[leading], self._outermost(reference[~leading]))
        return self._envelop(self.amounts[rows], reference, measure, (absent, places[reference])).scores

    @property
    def _beyond(self) -> Measure:
        return programs.super_efficiency(self.model.roles, self.model.orientation)

    @cached_property
    def _members(self) -> np.ndarray:
        return self._outermost(np.arange(len(self.amounts)))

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
        self,
        places: np.ndarray,
        reference: np.ndarray,
        measure: Measure,
        barred: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> Envelopment:
        """`barred` labels the places and the reference rows. A place cannot lean on rows with its label."""
        absent, labels = barred or (np.full(len(places), -1), reference)
        size = max(_BATCH // (len(reference) + 10 * places.shape[1]), 64)
        batches = np.array_split(np.arange(len(places)), len(places) // size + 1)
        amounts = self.amounts[reference]
        parts = [
            programs.envelop(places[rows], amounts, labels != absent[rows, None], self.model, measure)
            for rows in tracked(batches, "Linear programs")
        ]
        names = [field.name for field in fields(Envelopment)]
        found = Envelopment(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
        return replace(found, peers=reference[found.peers])
