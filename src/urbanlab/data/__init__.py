"""The LightningDataModules, and the places and batches that they serve."""

from typing import TYPE_CHECKING

from urbanlab.core.lazy import exports
from urbanlab.core.spec import DataSpec

if TYPE_CHECKING:
    from urbanlab.data.base import PlacesDataModule
    from urbanlab.data.batch import Batch
    from urbanlab.data.buildings import BuildingsDataModule
    from urbanlab.data.competitiveness import CompetitivenessDataModule
    from urbanlab.data.standards import StandardsDataModule
    from urbanlab.data.table import TableDataModule

__all__ = [
    "Batch",
    "BuildingsDataModule",
    "CompetitivenessDataModule",
    "DataSpec",
    "PlacesDataModule",
    "StandardsDataModule",
    "TableDataModule",
]
__getattr__ = exports(
    __name__,
    {
        "Batch": "batch",
        "BuildingsDataModule": "buildings",
        "CompetitivenessDataModule": "competitiveness",
        "PlacesDataModule": "base",
        "StandardsDataModule": "standards",
        "TableDataModule": "table",
    },
)


def __dir__() -> list[str]:
    return __all__
