"""Footprints, venues and boundaries: reading, measuring and drawing them in true metres."""
