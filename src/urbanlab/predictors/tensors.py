"""Torch files that are written whole and run no code when they are read."""

import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic

WEIGHTS = "weights.pt"


def save_tensors(state: dict[str, Any], path: Path) -> None:
    # Through memory, because torch reports a full disk as a failed assertion.
    content = BytesIO()
    torch.save(state, content)
    with atomic(path) as partial:
        partial.write_bytes(content.getbuffer())


def load_tensors(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, EOFError, RuntimeError, pickle.UnpicklingError) as error:
        raise UserError(
            f"{path} is missing, damaged, or holds more than weights, so it was not loaded."
        ) from error


def save_weights(net: torch.nn.Module, folder: Path) -> None:
    state = {name: item.cpu() if torch.is_tensor(item) else item for name, item in net.state_dict().items()}
    save_tensors(state, folder / WEIGHTS)
