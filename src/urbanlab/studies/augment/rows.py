"""Rows that are not in the user's table, and the plain ways to make them that a GAN is compared with."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch

from urbanlab.data.places import Places
from urbanlab.methods.generation.strata import Strata
from urbanlab.methods.target_scale import TargetScale
from urbanlab.nets.whitening import ClassWhitening
from urbanlab.runs.extras.generator import generator_of
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.features.decoding import decode, domain_of, nearest_possible

_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Rows:
    indicators: pd.DataFrame
    target: np.ndarray
    """Each row's class, as its position, or its number."""
    soft: np.ndarray | None = None
    """[rows, classes]: the judge's probabilities, where a model is to learn those."""

    def __len__(self) -> int:
        return len(self.target)

    def take(self, positions: np.ndarray) -> "Rows":
        soft = None if self.soft is None else self.soft[positions]
        return Rows(self.indicators.iloc[positions].reset_index(drop=True), self.target[positions], soft)

    def outputs_of(self, fitted: Fitted) -> np.ndarray:
        """That model's probabilities or number for each row."""
        every = np.arange(len(self))
        return fitted.outputs(
            Places(Dataset("the generated rows", self.indicators, every, "generated")), every
        )


def predicted(outputs: np.ndarray) -> np.ndarray:
    """The likeliest class, or the number."""
    return outputs.argmax(axis=1) if outputs.ndim > 1 else outputs.astype(float)


def labelled_by(judge: Fitted, rows: Rows, real: Rows) -> Rows:
    """The rows with the judge's class and probabilities, or its number as the real ones are written."""
    outputs = rows.outputs_of(judge)
    if judge.task.spec.classes:
        return Rows(rows.indicators, predicted(outputs), outputs)
    return Rows(rows.indicators, nearest_possible(predicted(outputs), domain_of(real.target)))


def with_gaps(rows: Rows, real: Rows, strata: Strata, seed: int) -> Rows:
    """Each row loses the cells that a random real row of its stratum lacks."""
    rng, own, theirs = np.random.default_rng(seed), strata.codes(rows.target), strata.codes(real.target)
    donors = rng.integers(len(real), size=len(rows))
    for code in np.intersect1d(own, theirs):
        donors[own == code] = rng.choice(np.flatnonzero(theirs == code), (own == code).sum())
    gaps = real.indicators[rows.indicators.columns].isna().to_numpy()[donors]
    return replace(rows, indicators=rows.indicators.mask(gaps))


def smote(real: Rows, generator: Fitted, counts: np.ndarray, seed: int) -> Rows:
    """Chawla et al. (2002), between scaled rows of a stratum. A stratum of one row has nothing to join.

    A number is interpolated along with the indicators, on its fitting scale.
    """
    from imblearn.over_sampling import SMOTE

    spec, strata = generator.task.spec, generator_of(generator).strata
    features, codes, scale = (
        generator.transform(real.indicators),
        strata.codes(real.target),
        TargetScale(*spec.scale),
    )
    if not spec.classes:
        features = np.column_stack([features, scale.encode(real.target)])
    sizes = strata.counts(real.target)
    counts = np.where(sizes > 1, counts, 0)
    parts = [features[:0]]
    for code in np.flatnonzero(counts):
        strategy, neighbours = {code: sizes[code] + counts[code]}, min(_NEIGHBOURS, int(sizes[code]) - 1)
        sampler = SMOTE(sampling_strategy=strategy, k_neighbors=neighbours, random_state=seed % 2**32)
        parts.append(sampler.fit_resample(features, codes)[0][len(features) :])
    made = np.concatenate(parts)
    return Rows(
        decode(made, generator.transform, generator.domains),
        strata.targets(counts, seed) if spec.classes else scale.decode(made[:, -1]),
    )


def gaussian(real: Rows, generator: Fitted, target: np.ndarray, seed: int) -> Rows:
    """A row for each target from its mean and the pooled covariance: where the default generator starts."""
    spec = generator.task.spec
    moments = ClassWhitening(spec, whiten=True)
    moments.fit(torch.from_numpy(generator.transform(real.indicators)), torch.tensor(real.target))
    noise = np.random.default_rng(seed).standard_normal((len(target), spec.features), np.float32)
    features = moments.features(torch.from_numpy(noise), torch.tensor(target)).numpy()
    return Rows(decode(features, generator.transform, generator.domains), target)
