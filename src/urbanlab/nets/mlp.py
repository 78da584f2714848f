"""The plain multilayer perceptron."""

from collections.abc import Sequence
from itertools import pairwise

from torch import nn

from urbanlab.nets.dropout import Dropout


class MLP(nn.Sequential):
    def __init__(self, features: int, hidden: Sequence[int], outputs: int, dropout: float = 0.0) -> None:
        widths = (features, *hidden)
        blocks = ((nn.Linear(*pair), nn.ReLU(), Dropout(dropout)) for pair in pairwise(widths))
        super().__init__(*(layer for block in blocks for layer in block), nn.Linear(widths[-1], outputs))
