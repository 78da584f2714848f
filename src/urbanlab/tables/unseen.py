"""A table of new places, matched by column name to what a model was trained on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, listing
from urbanlab.tables.dataset import Dataset
from urbanlab.tables.roles import row_numbers
from urbanlab.tables.source import open_table
from urbanlab.tables.transform import Transform


def unseen_dataset(
    request: Mapping[str, Any], id_column: str | None, time_column: str | None, transforms: list[Transform]
) -> Dataset:
    numbers = list(dict.fromkeys(name for transform in transforms for name in transform.numbers))
    categories = {name: labels for transform in transforms for name, labels in transform.categories.items()}
    id_column = str(request["id"] or id_column or "id")
    table = open_table(request["input"], request, text=[*categories, id_column])
    if absent := [name for name in (*numbers, *categories) if not table.find(name)]:
        raise UserError(f"{table.name} lacks columns that the model was trained on: {listing(absent)}.")

    def labels(name: str | None) -> np.ndarray | None:
        return table.labels(name).to_numpy(dtype=object) if name and table.find(name) else None

    indicators = pd.DataFrame(
        {name: table.numbers(name).to_numpy() for name in numbers}
        | {name: labels(name) for name in categories}
    )
    notes = list(table.notes)
    for name, known in categories.items():
        if new := sorted(set(indicators[name].dropna()) - set(known)):
            notes.append(
                f"Column '{name}' has values that the model did not learn, taken as missing: {listing(new)}."
            )
    ids = labels(table.column(id_column) if request["id"] else id_column)
    if ids is None:
        ids = row_numbers(table).to_numpy(dtype=object)
        notes.append(
            f"There is no column '{id_column}', so the ids are row numbers. Give id=<column> for names."
        )
    return Dataset(
        table.name, indicators, ids, source=table.name, time=labels(time_column), notes=tuple(notes)
    )
