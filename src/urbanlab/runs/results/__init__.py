"""What fitted models say, how good that is, and where it is recorded."""
