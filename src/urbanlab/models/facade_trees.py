"""The boosted trees that `footprint_field` averages with its networks."""

from typing import Any

import numpy as np
import torch
from scipy import special
from torch import Tensor, nn

from urbanlab.core.spec import DataSpec
from urbanlab.data.scenes import FacadeBatch
from urbanlab.methods.lightgbm_library import lightgbm
from urbanlab.tasks import Number, task_of

_SHARE = 0.5  # of the average with the networks
_LARGE_CITY = 80_000  # training buildings
_EMPTY_FACADES = 0.12  # the share of those with no venue that is trained on
# Kolmogorov distances between two cities' footprint areas: from where the densities count, and count alone.
_ALIKE, _UNLIKE = 0.1, 0.7
_SETTINGS = {
    "extra_trees": True,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "lambda_l2": 5.0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class FacadeTrees(nn.Module):
    """Trees on each building's attributes and on what its facade points see.

    For venues there are two more sets, which travel: the density of venues on a metre of open wall, and on
    a square metre of footprint. They know nothing of a footprint's shape, so they hold however a city cuts
    its blocks into buildings. They count for more, the less its footprints are of the training city's sizes.
    """

    def __init__(self, spec: DataSpec) -> None:
        super().__init__()
        self.spec, self.task = spec, task_of(spec)
        self.boosters: dict[str, lightgbm.Booster] = {}
        self.home_areas = torch.zeros(0)
        self.seed = int(torch.randint(2**30, ()))

    def learn(self, batch: FacadeBatch) -> None:
        target, classes = batch.target.numpy(), len(self.spec.classes)
        self.home_areas = batch.city_areas
        if isinstance(self.task, Number):
            self._grow("buildings", 350, _buildings(batch), self.task.scale.encode(target), objective="huber")
        elif classes > 2:
            trees = round(500 / classes**0.5)
            self._grow(
                "buildings", trees, _buildings(batch), target, objective="multiclass", num_class=classes
            )
        else:
            self._grow("buildings", 350, _buildings(batch), target, objective="binary")
        if self.spec.rare_event:
            self._learn_densities(batch)

    def averaged(self, predicted: Tensor, batch: FacadeBatch) -> Tensor:
        """The networks' probabilities or numbers, averaged with the trees' on the scale that both fit."""
        if not (self.boosters and len(predicted)):
            return predicted
        batch, theirs = batch.to("cpu"), predicted.detach().cpu().double().numpy()
        ours = self._scores("buildings", _buildings(batch))
        if isinstance(self.task, Number):
            mean = self.task.scale.decode(_SHARE * ours + (1 - _SHARE) * self.task.scale.encode(theirs))
        else:
            ours = ours if ours.ndim == 2 else np.column_stack([np.zeros_like(ours), ours])
            mean = special.softmax(_SHARE * ours + (1 - _SHARE) * np.log(theirs + 1e-30), axis=1)
        if self.spec.rare_event and (share := strangeness(batch.city_areas, self.home_areas)):
            # A building that is expected to hold n venues holds none with probability exp(-n).
            expected = (-np.log(mean[:, 0])) ** (1 - share) * np.exp(share * self._log_expected(batch))
            mean = np.column_stack([np.exp(-expected), -np.expm1(-expected)])
        return torch.from_numpy(mean).to(predicted)

    def get_extra_state(self) -> dict[str, Any]:
        texts = {name: booster.model_to_string() for name, booster in self.boosters.items()}
        return {"trees": texts, "areas": self.home_areas}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.boosters = {name: lightgbm.Booster(model_str=text) for name, text in state["trees"].items()}
        self.home_areas = state["areas"].cpu()

    def _learn_densities(self, batch: FacadeBatch) -> None:
        doors, (area, wall) = batch.doors.float().numpy(), self._log_exposures(batch)
        # A label column says nothing of where the venue is.
        doors += (batch.target.numpy() * ~doors.any(1))[:, None] / doors.shape[1]
        self._grow("area", 150, _surroundings(batch), doors.sum(1), area, objective="poisson", num_leaves=15)
        kept = (doors > 0) | (np.random.default_rng(self.seed).random(doors.shape) < _EMPTY_FACADES)
        offset = wall[kept.nonzero()[0]] - np.log(_EMPTY_FACADES)
        self._grow("wall", 250, _facades(batch, kept), doors[kept], offset, objective="cross_entropy")

    def _log_expected(self, batch: FacadeBatch) -> np.ndarray:
        """Of the number of venues in each building: the mean of what the two densities make it."""
        (area, wall), every = self._log_exposures(batch), np.ones(batch.doors.shape, bool)
        along = special.logsumexp(self._scores("wall", _facades(batch, every)).reshape(every.shape), axis=1)
        return (area + self._scores("area", _surroundings(batch)) + wall + along) / 2

    def _log_exposures(self, batch: FacadeBatch) -> tuple[np.ndarray, np.ndarray]:
        """The venues that a building's area, and the wall of one facade point, would hold at a usual rate."""
        area, wall = batch.extents.double().numpy().T
        rate, usual = (self.spec.class_counts[1] + 1) / self.spec.rows, float(self.home_areas.mean())
        return np.log(rate * area / usual), np.log(
            rate * (wall + 3) / (3 * usual**0.5) / batch.doors.shape[1]
        )

    def _grow(
        self, name: str, trees: int, rows: np.ndarray, target: np.ndarray, offset: Any = None, **settings: Any
    ) -> None:
        """A smaller city gets smaller steps, so that it is not learned by heart."""
        size = min(self.spec.rows / _LARGE_CITY, 1)
        usual = {
            "learning_rate": 21 / trees * max(size**0.5, 0.3),
            "num_leaves": 31,
            "min_data_in_leaf": int(np.clip(self.spec.rows // 200, 5, 40)),
            "seed": self.seed,
            "num_threads": torch.get_num_threads(),
        }
        trees = min(trees, self.spec.rows)
        dataset = lightgbm.Dataset(rows, target, init_score=offset)
        self.boosters[name] = lightgbm.train(_SETTINGS | usual | settings, dataset, trees)

    def _scores(self, name: str, rows: np.ndarray) -> np.ndarray:
        return np.asarray(
            self.boosters[name].predict(rows, raw_score=True, num_threads=torch.get_num_threads())
        )


def strangeness(areas: Tensor, home: Tensor) -> float:
    """From 0 for a city whose footprints are sized as at home, to 1. Both are sorted quantiles."""
    both = torch.cat([areas, home])
    distance = (torch.searchsorted(areas, both) - torch.searchsorted(home, both)).abs().max() / len(home)
    return float(((distance - _ALIKE) / (_UNLIKE - _ALIKE)).clamp(0, 1))


def _seen(batch: FacadeBatch) -> np.ndarray:
    """(building, point, number): the readings, and the sight lines with left and right not told apart."""
    sight, half = batch.sight[: len(batch.row)].numpy(), batch.sight.shape[-1] // 2
    longer, shorter = np.maximum(sight, sight[..., ::-1]), np.minimum(sight, sight[..., ::-1])
    readings = batch.readings[: len(batch.row)].numpy()
    return np.concatenate([longer[..., : half + 1], shorter[..., :half], readings], axis=-1)


def _buildings(batch: FacadeBatch) -> np.ndarray:
    seen, features = _seen(batch), batch.features[: len(batch.row), batch.distinct].detach().numpy()
    return np.concatenate([features, seen.mean(1, dtype=np.float32), seen.max(1)], axis=1, dtype=np.float32)


def _surroundings(batch: FacadeBatch) -> np.ndarray:
    """With a constant, since a city may have no such attribute."""
    features = batch.features[: len(batch.row), batch.distinct & batch.surroundings].detach().numpy()
    return np.pad(features, [(0, 0), (0, 1)])


def _facades(batch: FacadeBatch, chosen: np.ndarray) -> np.ndarray:
    parts = [_seen(batch)[chosen], _surroundings(batch)[chosen.nonzero()[0]]]
    return np.concatenate(parts, axis=1, dtype=np.float32)
