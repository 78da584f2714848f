"""The simulated tables that the verbs use when they are given no file."""
