"""Indicator systems, and a table of places seen through one."""
