"""The files that a job's settings name, and their hashes."""

import hashlib
import os
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.core.settings import Settings, flattened

# Checked here, since hashing a far larger file would delay its refusal.
MOST_INPUT_BYTES = 6 * 10**9
_SHAPEFILE_PARTS = {".dbf", ".shx", ".prj", ".cpg"}


def input_files(settings: Settings) -> dict[str, Path]:
    """Each under its option's name, such as `data.path`, `data.layers[1]` or `data.buildings[.dbf]`."""
    files = {}
    for option, value in flattened(settings).items():
        items = enumerate(value) if isinstance(value, list) else []
        for name, text in [(option, value), *((f"{option}[{number}]", item) for number, item in items)]:
            if option == "output" or not isinstance(text, str) or not Path(text).is_absolute():
                continue
            # A layer of a GeoPackage is named after a colon.
            if found := next(filter(os.path.isfile, (text, text.rpartition(":")[0])), None):
                files[name] = file = Path(found)
                for part in sorted(file.parent.iterdir()) if file.suffix.lower() == ".shp" else []:
                    if part.stem == file.stem and part.suffix.lower() in _SHAPEFILE_PARTS:
                        files[f"{name}[{part.suffix}]"] = part
    return files


def input_hashes(settings: Settings) -> dict[str, str]:
    return {name: file_hash(file) for name, file in input_files(settings).items()}


def file_hash(path: Path) -> str:
    if (size := path.stat().st_size) > MOST_INPUT_BYTES:
        raise UserError(f"{path} has {size / 1e9:,.1f} GB, and the limit is {MOST_INPUT_BYTES / 1e9:g} GB.")
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}).") from error
