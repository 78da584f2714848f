"""Our models as scikit-learn estimators. Each trains the LightningModule of the same name, with no folder."""

from urbanlab.estimators.ensemble import OrdinalEnsembleClassifier, OrdinalEnsembleRegressor
from urbanlab.estimators.parzen import GRNNRegressor, PNNClassifier
from urbanlab.estimators.sofm import SOFM

__all__ = ["SOFM", "GRNNRegressor", "OrdinalEnsembleClassifier", "OrdinalEnsembleRegressor", "PNNClassifier"]
