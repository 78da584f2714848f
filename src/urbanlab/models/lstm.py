"""The recurrent baseline."""

from typing import Any

from urbanlab.core.spec import DataSpec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.sequence import RowLSTM


class LSTM(GradientClassifier):
    def __init__(self, spec: DataSpec, length: int | None, hidden: int, layers: int, **recipe: Any) -> None:
        super().__init__(spec, **recipe)
        self.net = RowLSTM(spec.features, length, hidden, layers, self.head.inputs)
