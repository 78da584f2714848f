"""Parts of a run's report that belong to one kind of model or data."""
