"""Logistic regression, without scikit-learn's start-up time."""

import numpy as np
import scipy


def logistic(features: np.ndarray, labels: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes' slopes [classes, features] and intercepts. scikit-learn's C is 1 / penalty.

    Examples
    --------
    >>> slopes, _ = logistic(np.array([[-1.0], [1.0]]), np.array([0, 1]), penalty=1.0)
    >>> (slopes[1] - slopes[0]).round(2)
    array([0.67])
    """
    classes, codes = np.unique(labels, return_inverse=True)
    # Of two classes, each logit holds half of the one difference.
    penalty *= 2 if len(classes) == 2 else 1
    middle = features.mean(axis=0, dtype=np.float64)
    inputs = np.vstack([(features - middle).T, np.ones(len(codes))])
    # In these coordinates the loss is about equally steep every way, so few steps are needed.
    variances, axes = np.linalg.eigh(inputs @ inputs.T / 4 + penalty * np.eye(len(inputs)))
    basis = axes / np.sqrt(variances)
    whitened, rows = basis.T @ inputs, np.arange(len(codes))

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(classes), -1)
        logits, slopes = weights @ whitened, weights @ basis[:-1].T
        logits -= logits.max(axis=0)
        errors = np.exp(logits)
        totals = errors.sum(axis=0)
        loss = (np.log(totals) - logits[codes, rows]).sum() + penalty * (slopes**2).sum() / 2
        errors /= totals
        errors[codes, rows] -= 1
        return loss, (errors @ whitened.T + penalty * slopes @ basis[:-1]).ravel()

    start, limits = np.zeros(len(classes) * len(inputs)), {"maxiter": 300, "maxcor": 30, "ftol": 1e-8}
    found = scipy.optimize.minimize(cost, start, jac=True, method="L-BFGS-B", options=limits)
    weights = found.x.reshape(len(classes), -1) @ basis.T
    return weights[:, :-1], weights[:, -1] - weights[:, :-1] @ middle
