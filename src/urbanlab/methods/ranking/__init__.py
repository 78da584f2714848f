"""Weights, scores, ranks and grades of places."""
