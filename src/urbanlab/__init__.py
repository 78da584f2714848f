"""Machine learning on cities."""
