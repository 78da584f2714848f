"""The probabilistic and the general regression neural network, which keep their training rows."""

import numpy as np
import pandas as pd
from torch import Tensor

from urbanlab.core.spec import DataSpec
from urbanlab.data.batch import Batch
from urbanlab.models.one_pass import OnePassModel
from urbanlab.nets.parzen import Parzen, ProbabilisticNet, RegressionNet


class _ParzenModel(OnePassModel):
    net: Parzen

    def learn(self, batch: Batch, places: Tensor) -> None:
        target = batch.target if self.spec.classes or batch.value is None else batch.value
        self.net.fit(batch.features, target, places)

    def infer(self, batch: Batch) -> Tensor:
        return self.net(batch.features)


class PNN(_ParzenModel):
    def __init__(self, spec: DataSpec, sigma: float | None, prior: str, unit_length: bool) -> None:
        super().__init__(spec)
        self.net = ProbabilisticNet(
            spec.rows, spec.features, len(spec.classes), sigma=sigma, prior=prior, unit_length=unit_length
        )


class GRNN(_ParzenModel):
    """A number, or the nearest level. Classes with no order are regressed one-hot, which is the PNN's sum."""

    output = "number"

    def __init__(self, spec: DataSpec, sigma: float | None) -> None:
        super().__init__(spec)
        if spec.classes and not spec.ordered:
            self.net = ProbabilisticNet(
                spec.rows, spec.features, len(spec.classes), sigma=sigma, prior="counts", unit_length=False
            )
        else:
            self.net = RegressionNet(spec.rows, spec.features, sigma=sigma)

    def columns(self, outputs: np.ndarray) -> pd.DataFrame:
        if self.spec.classes:
            codes = outputs.round().astype(int) if self.spec.ordered else outputs.argmax(axis=1)
            outputs = np.array(self.spec.classes, dtype=object)[codes]
        return super().columns(outputs)
