"""Each module's `measure` returns a table of its own, and its docstring gives the title and the method."""
