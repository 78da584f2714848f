"""What to generate, what to keep, and how faithful it is."""
