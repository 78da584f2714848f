"""Named columns of cells to numbers and text."""
