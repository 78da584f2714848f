"""A panel as rows to forecast from. It needs no torch."""
