"""A neighbourhood as a file of plain arrays, which runs no code when it is read."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic
from urbanlab.tables.features.neighbourhood import Neighbourhood
from urbanlab.tables.features.transform import Transform
from urbanlab.tables.location.known import KnownPlaces

NEIGHBOURS = "neighbours.npz"


def save_neighbourhood(neighbourhood: Neighbourhood, folder: Path) -> None:
    arrays = vars(neighbourhood) | vars(neighbourhood.known)
    arrays["scaling"] = json.dumps(neighbourhood.scaling.to_json(), default=np.ndarray.tolist)
    del arrays["known"]
    with atomic(folder / NEIGHBOURS) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_neighbourhood(folder: Path) -> Neighbourhood:
    try:
        with np.load(folder / NEIGHBOURS, allow_pickle=False) as file:
            arrays: dict[str, Any] = dict(file)
        arrays["known"] = KnownPlaces(*(arrays.pop(field.name) for field in fields(KnownPlaces)))
        arrays["scaling"] = Transform.from_json(json.loads(arrays["scaling"].item()))
        return Neighbourhood(**arrays | {"names": arrays["names"].tolist()})
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise UserError(f"{folder / NEIGHBOURS} is missing or damaged.") from error
