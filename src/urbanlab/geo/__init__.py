"""Footprints, venues and boundaries: reading, measuring and drawing them in true metres."""

from urbanlab.core.errors import UserError

try:
    import geopandas  # noqa: F401
    import pyogrio  # noqa: F401
    import rasterio  # noqa: F401
except ImportError as error:
    raise UserError(f"Maps need the geo extra ({error}). Add it with: pip install 'urbanlab[geo]'") from error
