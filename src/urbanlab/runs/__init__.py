"""Fitting one model on one split, run folders, sweeps and prediction."""
