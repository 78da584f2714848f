"""A quick ranking of features by how much a few shallow trees use them."""

from typing import Any

import lightgbm
import numpy as np

_TREES = 40


def tree_relevance(
    features: np.ndarray, target: np.ndarray, classes: int, ordered: bool, threads: int
) -> np.ndarray:
    """Each feature's total gain."""
    settings: dict[str, Any] = (
        {"objective": "regression"}
        if ordered or classes == 2
        else {"objective": "multiclass", "num_class": classes}
    )
    rounds = max(_TREES // settings.get("num_class", 1), 4)
    settings |= {
        "num_leaves": 8,
        "max_bin": 31,
        "min_data_in_leaf": min(max(len(target) // 20, 1), 20),
        "lambda_l2": 1.0,
    }
    settings |= {
        "learning_rate": 0.15,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": threads,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(features, target), rounds).feature_importance("gain")
