"""The simulated country whose files the manual's examples read."""
