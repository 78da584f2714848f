"""Fitted models as they predict: a network, trees or an estimator, with no Lightning."""
