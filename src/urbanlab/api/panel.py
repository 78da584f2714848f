"""`urbanlab.panel`: publishers' tables as one checked table of places and periods."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.full_lists import lists_kept_in

log = logging.getLogger(__name__)


def panel(
    recipe: str | Path | Mapping[str, Any] | None = None,
    *,
    files: Sequence[str | Path] | str | Path | None = None,
    output_dir: str | Path | None = None,
) -> pd.DataFrame:
    """Join tables by place and period, and audit the result.

    Unmatched places and the most suspect cells are named in warnings of the logger ``urbanlab``.
    With neither a recipe nor files, a simulated example is built.

    Parameters
    ----------
    recipe
        A YAML file that lists the sources and what to do with them. In Python it may be a dict, in which a
        source's path may be a DataFrame.
    files
        Tables, or a folder of them, to draft a recipe from. The draft is saved as panel.yaml, and is run.
    output_dir
        A new or empty folder for panel.csv and the audit, report.html. Without it, nothing is written.

    Returns
    -------
    pandas.DataFrame
        A row for each place and period: `id`, `time` if any source has one, and the recipe's columns.

    Examples
    --------
    >>> import pandas as pd, urbanlab
    >>> gdp = pd.DataFrame({"town": ["Ayr", "Bath"], "2019": [60, 90], "2020": [66, 99]})
    >>> people = pd.DataFrame({"name": ["BATH", "AYR"], "residents": [3, 4]})
    >>> sources = [{"path": gdp, "id": "town", "years": "gdp"}, {"path": people, "id": "name"}]
    >>> urbanlab.panel({"sources": sources, "derive": {"per_head": "gdp / residents"}})
         id  time   gdp  residents  per_head
    0   Ayr  2019  60.0        4.0      15.0
    1   Ayr  2020  66.0        4.0      16.5
    2  Bath  2019  90.0        3.0      30.0
    3  Bath  2020  99.0        3.0      33.0
    """
    from urbanlab.runs.folder import contents
    from urbanlab.studies.panel.example import NOTICE
    from urbanlab.studies.panel.start import panel_from

    folder = None if output_dir is None else Path(output_dir).expanduser()
    if folder and contents(folder):
        raise UserError(f"{folder} is not empty. Give another output_dir.")
    with TemporaryDirectory() as scratch, lists_kept_in(folder):
        result, simulated = panel_from(recipe, files, folder or Path(scratch))
    if simulated:
        log.warning("These towns are simulated. For your own, give a recipe or files.")
    if folder:
        from urbanlab.studies.panel.report import write_panel

        with lists_kept_in(folder):
            write_panel(result, folder, NOTICE if simulated else None)
    return result.frame
