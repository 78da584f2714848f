"""Accuracy and speed, each beside a peer in the same run. `make bench` writes them to docs/results.md."""
