"""The stages of `grade`."""
