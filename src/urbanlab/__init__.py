"""Machine learning on cities. The functions of `urbanlab.api` are also here, loaded when first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from urbanlab.api import (
        Run,
        UserError,
        augment,
        compare,
        efficiency,
        fit,
        grade,
        panel,
        predict,
        read,
        typology,
    )

__all__ = [
    "Run",
    "UserError",
    "augment",
    "compare",
    "efficiency",
    "fit",
    "grade",
    "panel",
    "predict",
    "read",
    "typology",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module("urbanlab.api"), name)


def __dir__() -> list[str]:
    return __all__
