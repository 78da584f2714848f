"""The competitiveness study's classifier."""

from typing import Any

from torch import nn

from urbanlab.core.spec import DataSpec
from urbanlab.models.classifier import GradientClassifier
from urbanlab.nets.cnn import HIDDEN, Trunk
from urbanlab.nets.grid import Grid


class CNNCustom(GradientClassifier):
    def __init__(self, spec: DataSpec, arrangement: str, dropout: float, **recipe: Any) -> None:
        super().__init__(spec, **recipe)
        grid = Grid(spec.features, spec.themes, arrangement)
        self.net = nn.Sequential(grid, Trunk(grid.side, dropout), nn.Linear(HIDDEN, self.head.inputs))
