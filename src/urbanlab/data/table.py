"""The user's own table."""

from typing import Any

from urbanlab.data.base import PlacesDataModule
from urbanlab.tables.columns.own_table import read_dataset
from urbanlab.tables.columns.roles import Roles
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.reading.options import ReadOptions
from urbanlab.tables.source import TableSource
from urbanlab.tables.splits import SplitPlan


class TableDataModule(PlacesDataModule):
    def __init__(self, plan: SplitPlan, path: Dataset | TableSource | None, **options: Any) -> None:
        if not isinstance(path, Dataset):
            path = read_dataset(path, Roles.of(options), ReadOptions.of(options), plan.column)
        super().__init__(plan, path)
