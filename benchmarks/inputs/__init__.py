"""The data and the peers that several benchmarks share."""
