"""Many maps from random starts, and the grouping that they agree on."""

from dataclasses import dataclass

import numpy as np
import torch

from urbanlab.methods.sampling import subsample
from urbanlab.methods.som.consensus import agreement, consensus
from urbanlab.methods.som.lattice import Lattice
from urbanlab.nets.som import SelfOrganisingMaps
from urbanlab.studies.typology.options import TypologyOptions

FINALISTS = 40
MOST_STARTS = 2000
STEPS = {"batch": 20, "online": 1000}
# All starts learn from a sample and the finalists from a larger one, so time does not grow with the table.
_HEAT_ROWS, _FINAL_ROWS = 2000, 50_000
_MOST_SETTLING_STEPS = 100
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
    rows, sample, large_sample = (
        torch.as_tensor(subsample(points, most), dtype=torch.float32)
        for most in (len(points), _HEAT_ROWS, _FINAL_ROWS)
    )
    affordable = _WORK / (lattice.units * len(sample) * (points.shape[1] + 16))
    usual = min(affordable, MOST_STARTS) * effort if options.consensus else 0
    starts = options.starts or max(int(usual) // FINALISTS, 1) * FINALISTS
    maps = SelfOrganisingMaps(lattice, points.shape[1], starts)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(options.seed)
        _train(maps, sample, options)
    heats = torch.arange(starts).tensor_split(min(starts, FINALISTS))
    errors = _errors(maps, sample)
    maps.codebook = maps.codebook[
        [int(heat[errors[heat].argmin() if options.consensus else 0]) for heat in heats]
    ]
    if options.rule == "batch":
        _settle(maps, large_sample, options.final_radius)

    labels = np.hstack([maps(part).to(torch.int16).numpy() for part in rows.split(_FINAL_ROWS)])
    errors = _errors(maps, rows)
    best = int(errors.argmin()) if options.consensus else 0
    units = consensus(labels, errors.numpy(), lattice.units) if options.consensus else labels[0]
    stability = agreement(labels, units, lattice.units) if starts > 1 else np.full(len(rows), np.nan)
    maps.codebook = maps.codebook[best : best + 1]
    distances, torn = maps.errors(rows)
    return Grouping(units, stability, maps.codebook[0].numpy(), starts, distances.mean(), torn.mean())


def _train(maps: SelfOrganisingMaps, rows: torch.Tensor, options: TypologyOptions) -> None:
    schedule, steps = options.schedule(maps.lattice), options.steps or STEPS[options.rule]
    maps.start_from_samples(rows.unique(dim=0))
    for step in range(steps):
        radius = schedule.radius_at(step / steps)
        if schedule.online:
            drawn = rows[torch.randint(len(rows), (len(maps.codebook),))]
            maps.online_update(drawn, schedule.rate_at(step / steps), radius)
        else:
            maps.batch_update(maps.totals(rows), radius)


def _settle(maps: SelfOrganisingMaps, rows: torch.Tensor, radius: float) -> None:
    for _ in range(_MOST_SETTLING_STEPS):
        previous = maps.codebook.clone()
        maps.batch_update(maps.totals(rows), radius)
        if torch.allclose(previous, maps.codebook, atol=1e-5):
            break


def _errors(maps: SelfOrganisingMaps, rows: torch.Tensor) -> torch.Tensor:
    """Each map's sum of squared distances from the rows to the means of their units."""
    totals = maps.totals(rows).double()
    explained = (totals[..., :-1].square().sum(2) / totals[..., -1].clamp(min=1)).sum(1)
    return (rows.square().sum(1).double().sum() - explained).clamp(min=0)
