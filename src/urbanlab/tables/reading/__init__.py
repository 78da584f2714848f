"""One reader for tables as people really save them."""
