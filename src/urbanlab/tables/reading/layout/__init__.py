"""A grid of cells to named columns, without titles, totals and footnotes."""
