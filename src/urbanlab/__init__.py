"""Machine learning on cities. Each verb is loaded from `urbanlab.api` when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

from urbanlab.core.errors import UserError
from urbanlab.core.lazy import quickly_imported
from urbanlab.core.threads import share_cores

if TYPE_CHECKING:
    from urbanlab.api.augment import augment
    from urbanlab.api.compare import compare
    from urbanlab.api.efficiency import efficiency
    from urbanlab.api.evaluate import evaluate
    from urbanlab.api.fit import fit
    from urbanlab.api.fit_buildings import fit_buildings
    from urbanlab.api.grade import grade
    from urbanlab.api.measure_buildings import measure_buildings
    from urbanlab.api.panel import panel
    from urbanlab.api.predict import predict
    from urbanlab.api.read import read
    from urbanlab.api.run import Run
    from urbanlab.api.typology import typology

__all__ = [
    "Run",
    "UserError",
    "augment",
    "compare",
    "efficiency",
    "evaluate",
    "fit",
    "fit_buildings",
    "grade",
    "measure_buildings",
    "panel",
    "predict",
    "read",
    "typology",
]

share_cores()


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name not in __all__:
        raise AttributeError(name)
    return getattr(quickly_imported(f"urbanlab.api.{name.lower()}"), name)


def __dir__() -> list[str]:
    return __all__
