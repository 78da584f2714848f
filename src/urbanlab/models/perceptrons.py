"""The baselines that read a row as it is."""

from typing import Any

from torch import nn

from urbanlab.core.spec import DataSpec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.mlp import MLP


class Logistic(GradientClassifier):
    def __init__(self, spec: DataSpec, **recipe: Any) -> None:
        super().__init__(spec, **recipe)
        self.net = nn.Linear(spec.features, self.head.inputs)
        nn.init.zeros_(self.net.weight)


class Perceptron(GradientClassifier):
    def __init__(self, spec: DataSpec, hidden: list[int], dropout: float, **recipe: Any) -> None:
        super().__init__(spec, **recipe)
        self.net = MLP(spec.features, hidden, self.head.inputs, dropout)
