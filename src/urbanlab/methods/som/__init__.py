"""Self-organising maps: their grid and schedule, and many small ones with their consensus."""
