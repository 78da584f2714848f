"""Scores, their intervals and differences, and the calibration of probabilities."""
