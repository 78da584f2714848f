"""Rows that sum up other rows: totals, means, and states among their counties."""
