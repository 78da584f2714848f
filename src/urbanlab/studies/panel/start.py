"""The three ways to start: a recipe, only files, or nothing."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from urbanlab.core.errors import UserError
from urbanlab.core.files import write_text
from urbanlab.studies.panel.draft import draft, files_in
from urbanlab.studies.panel.example import FILES, write_example
from urbanlab.studies.panel.recipe import read_recipe
from urbanlab.studies.panel.study import Panel, build

log = logging.getLogger(__name__)

Given = str | Path | Mapping[str, Any] | None
Files = Sequence[str | Path] | str | Path | None
RECIPE = "panel.yaml"


def source_files(recipe: Given, files: Files) -> list[Path]:
    """The tables that would be read."""
    if recipe is not None and files is not None:
        raise UserError("Give recipe or files, not both: files drafts a recipe.")
    if recipe is not None:
        return read_recipe(recipe).files
    return [] if files is None else files_in(files)


def panel_from(recipe: Given, files: Files, folder: Path) -> tuple[Panel, bool]:
    """Returns the panel, and whether it is simulated. A draft or the example is written into `folder`."""
    paths = source_files(recipe, files)
    if files is None:
        panel = build(read_recipe(write_example(folder) if recipe is None else recipe))
    else:
        text, left_out = draft(paths)
        write_text(text, folder / RECIPE)
        for reason in left_out:
            log.warning(f"Left out of the draft: {reason}")
        try:
            panel = build(read_recipe(folder / RECIPE))
        except UserError as error:
            raise UserError(f"The draft, {folder / RECIPE}, needs an edit before it runs. {error}") from None
    for warning in panel.warnings:
        log.warning(warning)
    from_example = bool(paths) and all(path.name in FILES for path in paths)
    return panel, from_example or (recipe is None and files is None)
