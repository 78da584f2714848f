"""A self-organising map's errors, and what its units hold."""

from dataclasses import asdict
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
import torch

from urbanlab.core.files import write_json
from urbanlab.data.places import Places
from urbanlab.models.sofm import SOFMModule
from urbanlab.models.whole import WholeModel
from urbanlab.runs.fitted import Fitted
from urbanlab.tables.writing import write_csv


def scores(fitted: Fitted, places: Places, train: np.ndarray, rows: np.ndarray) -> dict[str, float]:
    model = _model(fitted)
    return model.errors(torch.from_numpy(places.features(fitted.transform, rows)).to(model.map.codebook))


def write(fitted: Fitted, places: Places, train: np.ndarray, folder: Path) -> None:
    """Each unit's count and U-matrix value, and its mean of each numeric indicator, over all the rows."""
    model, dataset = _model(fitted), places.dataset
    lattice, placed = model.lattice, fitted.outputs(places, np.arange(len(dataset)))[:, 0].astype(int)
    every = np.arange(lattice.units)
    units = {
        "unit": every,
        **lattice.cells(every),
        "rows": np.bincount(placed, minlength=len(every)),
        "u_matrix": lattice.u_matrix(model.map.codebook[0].cpu().numpy()),
    }
    means = dataset.indicators.select_dtypes("number").groupby(placed).mean().reindex(every)
    table = pd.concat([pd.DataFrame(units), means.add_prefix("mean_")], axis=1)
    write_csv(dataset.marked(table), folder / "units.csv")
    write_json(asdict(lattice), folder / "lattice.json")


def _model(fitted: Fitted) -> SOFMModule:
    return cast(SOFMModule, cast(WholeModel, fitted.predictor).model)
