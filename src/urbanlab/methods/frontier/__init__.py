"""Efficiency against the best practice, and its change."""
