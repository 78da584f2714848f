"""Footprints, venues and boundaries: reading, measuring and drawing them in true metres."""

from importlib.util import find_spec

from urbanlab.core.errors import UserError

_EXTRA = ("esda", "geopandas", "libpysal", "pyogrio", "rasterio")

if _lacking := [name for name in _EXTRA if find_spec(name) is None]:
    raise UserError(
        f"Maps need the geo extra (there is no {_lacking[0]}). Add it with: pip install 'urbanlab[geo]'"
    )
