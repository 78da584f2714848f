"""A generator's rows in the user's columns and units, and how they compare with real ones."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.data.places import Places
from urbanlab.methods.generation import fidelity
from urbanlab.methods.generation.strata import Strata
from urbanlab.methods.sampling import subsample
from urbanlab.models.adversarial import PROBES, AdversarialModel
from urbanlab.runs.extras.preview import sample_preview
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.features.decoding import decode, labelled
from urbanlab.tasks import task_of

log = logging.getLogger(__name__)

_MOST_CELLS = 200_000_000


def generator_of(fitted: Fitted) -> AdversarialModel:
    if not isinstance(model := getattr(fitted.predictor, "model", None), AdversarialModel):
        raise UserError(
            "rows= draws from a generator, and this run holds none. Give input=<a table> to predict."
        )
    return model


def generate(fitted: Fitted, target: np.ndarray, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A row in the user's units for each target whose stratum is not skipped, and those targets."""
    model = generator_of(fitted)
    target = target[~np.isin(model.strata.codes(target), list(model.skipped_classes))]

    def sample() -> np.ndarray:
        with torch.random.fork_rng([model.device] if model.device.type == "cuda" else []):
            torch.manual_seed(seed)
            return model.sample(torch.from_numpy(target)).numpy()

    features = fitted.predictor.safely(sample)
    return decode(features, fitted.transform, fitted.domains), target


def check_size(rows: int, fitted: Fitted) -> None:
    if rows > (most := _MOST_CELLS // fitted.task.spec.features):
        raise UserError(f"{rows:,} rows are too many to draw at once. Ask for up to {most:,} in all.")


def draw(fitted: Fitted, rows: int, seed: int) -> pd.DataFrame:
    """That many new rows of each class, or in all for a number, with the class or number in `target`."""
    strata = generator_of(fitted).strata
    check_size(rows * max(len(strata.classes), 1), fitted)
    _name_skipped(fitted)
    if strata.classes:
        target = strata.targets([rows] * len(strata.classes), seed)
    else:
        target = np.random.default_rng(seed).choice(strata.numbers, rows)
    frame, target = generate(fitted, target, seed)
    if frame.empty:
        raise UserError("This generator can draw no rows. Train it on more rows, or with a lower model.lr.")
    return labelled(frame, target=strata.labels(target))


def skipped_sentences(reasons: Mapping[int, str], strata: Strata) -> list[str]:
    return [f"{strata.called(code)} gets no generated rows: {reasons[code]}." for code in sorted(reasons)]


def scores(fitted: Fitted, places: Places, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
    strata = generator_of(fitted).strata
    real, target = _real(fitted, places, subsample(rows, fidelity.SAMPLE))
    made, meant = _made(fitted, strata.counts(target).clip(PROBES))
    error = fidelity.class_energy_distance(real, strata.codes(target), made, strata.codes(meant))
    found = {"distribution_error": error}
    if len(made) and not np.isin(rows, train).any():
        training = places.features(fitted.transform, train)
        distances = (fidelity.nearest_distances(part, training) for part in (made, real))
        found["distance_ratio"] = fidelity.distance_ratio(*distances)
    return found


def write(fitted: Fitted, places: Places, train: np.ndarray, folder: Path) -> None:
    strata = generator_of(fitted).strata
    made = _made(fitted, np.full(len(strata.names), PROBES))
    shown = sample_preview(fitted.task.spec, strata, _real(fitted, places, train), made)
    write_json(shown | {"notes": _name_skipped(fitted)}, folder / "generator.json")


def _real(fitted: Fitted, places: Places, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    assert places.dataset.target
    truth = task_of(fitted.task.spec).truth(places.dataset.target)
    return places.features(fitted.transform, rows), truth[rows]


def _made(fitted: Fitted, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features of rows as a user would get them, the same on every call."""
    frame, target = generate(fitted, generator_of(fitted).strata.targets(counts, seed=0), seed=0)
    return fitted.transform(frame), target


def _name_skipped(fitted: Fitted) -> list[str]:
    model = generator_of(fitted)
    lines = skipped_sentences(model.skipped_classes, model.strata)
    for line in lines:
        log.warning(line)
    return lines
