import numpy as np
import pytest
from scipy import special
from sklearn.linear_model import LogisticRegression, RidgeCV

from urbanlab.methods.logistic import logistic
from urbanlab.methods.ridge import ridge


@pytest.mark.parametrize(("classes", "columns", "penalty"), [(2, 5, 1.0), (4, 30, 1.0), (10, 1, 1e-3)])
def test_logistic_regression_is_scikit_learns(classes, columns, penalty):
    rng = np.random.default_rng(0)
    features = rng.normal(3, 2, size=(400, columns))
    labels = 2 * ((features[:, 0] + rng.normal(0, 0.4, 400)).argsort().argsort() * classes // 400)
    slopes, intercepts = logistic(features, labels, penalty)
    peer = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-10).fit(features, labels)
    chances = special.softmax(features @ slopes.T + intercepts, axis=1)
    np.testing.assert_allclose(chances, peer.predict_proba(features), atol=0.003)


@pytest.mark.parametrize("columns", [4, 80])
def test_ridge_regression_is_scikit_learns(columns):
    rng = np.random.default_rng(0)
    features, penalties = rng.normal(size=(50, columns)), np.logspace(-3, 4, 15)
    target = features[:, 0] + rng.normal(size=50)
    peer = RidgeCV(penalties, scoring="neg_mean_squared_error", store_cv_results=True).fit(features, target)
    line = ridge(features, target, penalties)
    np.testing.assert_allclose(features @ line.slopes + line.intercept, peer.predict(features))
    np.testing.assert_allclose(line.left_out, peer.cv_results_[:, penalties.tolist().index(peer.alpha_)])
