"""Errors, files, settings and the description of data that every layer shares."""
