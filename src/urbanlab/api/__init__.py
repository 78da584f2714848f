"""The verbs for a notebook: a DataFrame or a file goes in, and DataFrames come out.

Keyword options have the names and the defaults of the command line's.
"""

from urbanlab.api.efficiency import efficiency
from urbanlab.api.grade import grade
from urbanlab.api.panel import panel
from urbanlab.api.read import read
from urbanlab.api.runs import Run, compare, predict
from urbanlab.api.training import augment, fit
from urbanlab.api.typology import typology
from urbanlab.core.errors import UserError

__all__ = [
    "Run",
    "UserError",
    "augment",
    "compare",
    "efficiency",
    "fit",
    "grade",
    "panel",
    "predict",
    "read",
    "typology",
]
