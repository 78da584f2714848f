"""Machine learning on cities. The functions of `urbanlab.api` are also here, loaded when first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from urbanlab.api import Run, UserError, efficiency, fit, grade, predict, read, typology

__all__ = ["Run", "UserError", "efficiency", "fit", "grade", "predict", "read", "typology"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module("urbanlab.api"), name)
