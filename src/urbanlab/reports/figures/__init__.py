"""The figures of the reports, by subject."""
