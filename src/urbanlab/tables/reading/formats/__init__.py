"""Each kind of file to a grid of cells."""
