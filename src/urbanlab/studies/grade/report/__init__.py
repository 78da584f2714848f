"""The files, the page and the figures of `grade`."""
