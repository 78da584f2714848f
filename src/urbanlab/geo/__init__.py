"""Footprints, boundaries and rasters. No torch."""
