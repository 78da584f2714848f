"""The verbs for a notebook, one in each module, which `urbanlab` exports under the same names.

A DataFrame or a file goes in, and DataFrames come out. Options have the command line's names and defaults.
"""
