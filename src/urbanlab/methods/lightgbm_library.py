"""LightGBM, imported so that it is safe beside torch."""

import sys

from urbanlab.core.errors import UserError

__all__ = ["lightgbm"]

try:
    import lightgbm
except (ImportError, OSError) as error:
    remedy = {"darwin": "brew install libomp", "linux": "apt install libgomp1"}.get(sys.platform)
    lack = f"OpenMP ({remedy})" if remedy and isinstance(error, OSError) else "pip install lightgbm"
    raise UserError(
        f"LightGBM needs {lack}. ordinal_ensemble does without it, and so does model.trees=false. "
        f"It could not be loaded: {str(error).splitlines()[0]}"
    ) from error

# There its threads come from another OpenMP than torch's, and the two crash together (LightGBM 6595).
if sys.platform == "darwin":
    lightgbm.basic._LIB.LGBM_SetMaxThreads(1)
