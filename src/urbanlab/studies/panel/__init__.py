"""From publishers' tables to one checked table of places and periods."""
