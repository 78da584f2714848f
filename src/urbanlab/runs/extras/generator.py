"""A generator's rows in the user's columns and units, and how they compare with real ones."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_json
from urbanlab.data.places import Places
from urbanlab.methods.generation import fidelity
from urbanlab.methods.sampling import subsample
from urbanlab.models.adversarial import PROBES, AdversarialModel
from urbanlab.runs.extras.preview import sample_preview
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.features.decoding import decode, labelled

log = logging.getLogger(__name__)

_MOST_CELLS = 200_000_000


def generator_of(fitted: Fitted) -> AdversarialModel:
    if not isinstance(model := getattr(fitted.predictor, "model", None), AdversarialModel):
        raise UserError(
            "rows= draws from a generator, and this run holds none. Give input=<a table> to predict."
        )
    return model


def generate(fitted: Fitted, counts: Sequence[int], seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """So many rows of each class that is not skipped, in the user's units, and their classes."""
    model = generator_of(fitted)
    wanted = [0 if code in model.skipped_classes else count for code, count in enumerate(counts)]
    if sum(wanted) * model.spec.features > _MOST_CELLS:
        most = _MOST_CELLS // model.spec.features
        raise UserError(f"{sum(wanted):,} rows are too many to draw at once. Ask for up to {most:,} in all.")
    codes = np.repeat(np.arange(len(wanted)), wanted)
    with torch.random.fork_rng([model.device] if model.device.type == "cuda" else []):
        torch.manual_seed(seed)
        features = model.sample(torch.from_numpy(codes)).numpy()
    return decode(features, fitted.transform, fitted.domains), codes


def draw(fitted: Fitted, rows: int, seed: int) -> pd.DataFrame:
    """That many new rows of each class, with the class in `target`."""
    classes = generator_of(fitted).spec.classes
    _name_skipped(fitted)
    frame, codes = generate(fitted, [rows] * len(classes), seed)
    if frame.empty:
        raise UserError("This generator can draw no class. Train it on more rows, or with a lower model.lr.")
    return labelled(frame, target=np.array(classes, dtype=object)[codes])


def skipped_sentences(reasons: dict[int, str], classes: Sequence[str]) -> list[str]:
    return [f"Class '{classes[code]}' gets no generated rows: {reasons[code]}." for code in sorted(reasons)]


def scores(fitted: Fitted, places: Places, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
    real, codes = _real(fitted, places, subsample(rows, fidelity.SAMPLE))
    made, made_codes = _made(fitted, np.bincount(codes, minlength=len(fitted.task.spec.classes)).clip(PROBES))
    found = {"distribution_error": fidelity.class_energy_distance(real, codes, made, made_codes)}
    if len(made) and not np.isin(rows, train).any():
        training = places.features(fitted.transform, train)
        distances = (fidelity.nearest_distances(part, training) for part in (made, real))
        found["distance_ratio"] = fidelity.distance_ratio(*distances)
    return found


def write(fitted: Fitted, places: Places, train: np.ndarray, folder: Path) -> None:
    spec = fitted.task.spec
    shown = sample_preview(
        spec, *_real(fitted, places, train), *_made(fitted, np.full(len(spec.classes), PROBES))
    )
    write_json(shown | {"notes": _name_skipped(fitted)}, folder / "generator.json")


def _real(fitted: Fitted, places: Places, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    assert places.dataset.target
    return places.features(fitted.transform, rows), places.dataset.target.codes[rows]


def _made(fitted: Fitted, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features of rows as a user would get them, the same on every call."""
    frame, codes = generate(fitted, counts.tolist(), seed=0)
    return fitted.transform(frame), codes


def _name_skipped(fitted: Fitted) -> list[str]:
    lines = skipped_sentences(generator_of(fitted).skipped_classes, fitted.task.spec.classes)
    for line in lines:
        log.warning(line)
    return lines
