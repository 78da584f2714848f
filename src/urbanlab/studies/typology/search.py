"""Many maps from random starts, and the grouping that they agree on."""

from dataclasses import dataclass

import numpy as np

from urbanlab.methods.sampling import subsample
from urbanlab.methods.side_by_side import side_by_side
from urbanlab.methods.som import codebooks
from urbanlab.methods.som.consensus import agreement, consensus
from urbanlab.methods.som.lattice import Lattice
from urbanlab.methods.twister import Twister
from urbanlab.studies.typology.options import TypologyOptions

FINALISTS = 40
MOST_STARTS = 2000
STEPS = {"batch": 20, "online": 1000}
# All starts learn from a sample and the finalists from a larger one, so time does not grow with the table.
_HEAT_ROWS, _FINAL_ROWS = 2000, 50_000
_PARTS = 2
_MOST_SETTLING_STEPS, _SETTLED = 100, 1e-6
# Starts x units x rows x (features + 16), which is about a second's work.
_WORK = 2e8


@dataclass(frozen=True)
class Grouping:
    units: np.ndarray
    stability: np.ndarray
    """The share of the finalists that put each row in its unit. NaN after a single start."""
    codebook: np.ndarray
    """That of the best map, or of the first where there is no consensus."""
    starts: int
    quantisation_error: float
    topographic_error: float


def search(points: np.ndarray, lattice: Lattice, options: TypologyOptions, effort: float = 1) -> Grouping:
    """The starts run in 40 heats. The best map of each is trained until it settles, and those 40 vote."""
    centre = points.mean(axis=0)
    rows = (points - centre).astype(np.float32)
    sample = subsample(rows, _HEAT_ROWS)
    affordable = _WORK / (lattice.units * len(sample) * (points.shape[1] + 16))
    usual = min(affordable, MOST_STARTS) * effort if options.consensus else 0
    starts = options.starts or max(int(usual) // FINALISTS, 1) * FINALISTS
    maps = _trained(sample, lattice, starts, options)
    heats = np.array_split(np.arange(starts), min(starts, FINALISTS))
    errors = codebooks.squared_errors(maps, sample)
    maps = maps[[heat[errors[heat].argmin() if options.consensus else 0] for heat in heats]]
    if options.rule == "batch":
        maps = _settled(maps, subsample(rows, _FINAL_ROWS), lattice, options.final_radius)

    labels, errors = codebooks.nearest(maps, rows), codebooks.squared_errors(maps, rows)
    best = maps[errors.argmin() if options.consensus else 0]
    units = consensus(labels, errors, lattice.units) if options.consensus else labels[0]
    stability = agreement(labels, units, lattice.units) if starts > 1 else np.full(len(rows), np.nan)
    return Grouping(units, stability, best + centre, starts, *codebooks.map_errors(best, rows, lattice))


def _trained(rows: np.ndarray, lattice: Lattice, starts: int, options: TypologyOptions) -> np.ndarray:
    """Each map starts from its own random rows, all different where there are enough."""
    schedule, steps = options.schedule(lattice), options.steps or STEPS[options.rule]
    draws, distinct = Twister(options.seed), np.unique(rows, axis=0)
    maps = distinct[
        draws.permutations(max(len(distinct), lattice.units), starts, lattice.units) % len(distinct)
    ]
    if schedule.online:
        for step in range(steps):
            drawn, progress = rows[draws.integers(len(rows), starts)], step / steps
            rate, radius = schedule.rate_at(progress), schedule.radius_at(progress)
            maps = codebooks.online_update(maps, drawn, lattice, rate, radius)
        return maps

    def by_batches(some: np.ndarray) -> np.ndarray:
        for step in range(steps):
            some = codebooks.batch_update(some, rows, lattice, schedule.radius_at(step / steps))
        return some

    # In fixed parts, so that the number of cores changes no rounding.
    return np.concatenate(side_by_side(by_batches, np.array_split(maps, min(starts, _PARTS))))


def _settled(maps: np.ndarray, rows: np.ndarray, lattice: Lattice, radius: float) -> np.ndarray:
    moving = np.arange(len(maps))
    for _ in range(_MOST_SETTLING_STEPS):
        before = maps[moving]
        maps[moving] = after = codebooks.batch_update(before, rows, lattice, radius)
        if not len(moving := moving[np.abs(after - before).max(axis=(1, 2)) > _SETTLED]):
            break
    return maps
