"""How much doubt a sample leaves about the effect of one column, with the others held fixed."""

import numpy as np
import pandas as pd

# As a share of a column's variance. It keeps the error finite for columns that others determine.
_RIDGE = 0.003


def slope_errors(
    training: np.ndarray, held_out: np.ndarray, residuals: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """[columns, responses]: each slope's standard error, times the root of the rows that it is fitted on.

    By Frisch, Waugh and Lovell, a slope is learned from the part of its column that the others do not
    predict. Its variance is the sandwich of that part and a model's `residuals`, summed by place (Liang and
    Zeger, 1986). They come from held-out rows, where a model cannot have learned them by heart.
    """
    centre, spread = training.mean(axis=0), training.std(axis=0).clip(1e-12)
    standard = (training - centre) / spread
    # With as many columns as rows, the others would predict every column exactly.
    ridge = _RIDGE + max(2 * training.shape[1] / len(training) - 0.5, 0)
    precision = np.linalg.inv(standard.T @ standard / len(training) + ridge * np.eye(training.shape[1]))
    own = (held_out - centre) / spread @ (precision / precision.diagonal()) * spread
    variation = np.maximum((own**2).mean(axis=0), 1e-12)
    by_place = (pd.DataFrame(own * each[:, None]).groupby(places).sum().to_numpy() for each in residuals.T)
    clustered = np.column_stack([(sums**2).sum(axis=0) for sums in by_place]) / len(held_out)
    # Few rows may miss the places that matter, so the error is never less than with even noise.
    even = np.outer(variation, (residuals**2).mean(axis=0))
    return np.sqrt(np.maximum(clustered, even)) / variation[:, None]
