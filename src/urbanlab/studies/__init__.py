"""The questions that users ask, as plain functions."""
