"""The grid, the schedule and the consensus of self-organising maps."""
