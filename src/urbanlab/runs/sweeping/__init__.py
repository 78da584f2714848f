"""Running the jobs of a sweep: which ones, and where."""
