"""Torch files that are written whole and run no code when they are read."""

import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch.plugins.io import TorchCheckpointIO

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic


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


class SafeCheckpoints(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        save_tensors(checkpoint, Path(path))

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return load_tensors(Path(path))
