"""One reader for tables as people really save them: `formats`, then `layout`, then `values`."""
