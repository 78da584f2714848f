"""The report of `typology`."""
