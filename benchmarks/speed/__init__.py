"""Each module's `measure` yields rows of the one table of timings, and its docstring gives their method."""
