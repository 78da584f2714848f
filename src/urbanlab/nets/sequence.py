"""A row read as a sequence."""

import math

from torch import Tensor, nn
from torch.nn import functional


class RowLSTM(nn.Module):
    """Reads the features in at most `length` steps, or one a step if that is None."""

    def __init__(self, features: int, length: int | None, hidden: int, layers: int, outputs: int) -> None:
        super().__init__()
        self.values_a_step = math.ceil(features / (length or features))
        self.lstm = nn.LSTM(self.values_a_step, hidden, layers, batch_first=True)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, features: Tensor) -> Tensor:
        padded = functional.pad(features, (0, -features.shape[1] % self.values_a_step))
        states, _ = self.lstm(padded.view(len(features), -1, self.values_a_step))
        return self.output(states[:, -1])
