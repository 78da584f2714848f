"""The report of `grade`."""
