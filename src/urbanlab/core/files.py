"""Files that are either whole or absent."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from urbanlab.core.errors import UserError

PARTIAL = ".partial-"
_REMEDY = "If it was changed, put it back, or run the job again in a new folder."


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path beside `path`, with the same suffix, that replaces it once the block succeeds."""
    partial = path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror or error}).") from error


def write_text(text: str, path: Path) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_bytes(content: bytes, path: Path) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_json(value: Any, path: Path) -> None:
    write_text(json.dumps(_plain(value), indent=1, ensure_ascii=False, allow_nan=False) + "\n", path)


def read_json(path: Path) -> dict[str, Any]:
    """Read a JSON object. A missing key, at any depth, is an error that names the file."""
    try:
        saved = json.loads(path.read_text(encoding="utf-8"), object_hook=lambda items: _Saved(items, path))
    except (OSError, ValueError) as error:
        raise UserError(f"{path}: cannot be read ({error}).") from error
    if not isinstance(saved, dict) or not saved:
        raise UserError(f"{path} is damaged: it holds no entries. {_REMEDY}")
    return saved


class MissingEntry(UserError, KeyError):
    """A saved file lacks an entry."""

    # KeyError would put the message in quotes.
    __str__ = UserError.__str__


class _Saved(dict[str, Any]):
    def __init__(self, items: Any, path: Path | str = "A saved file") -> None:
        super().__init__(items)
        self._path = path

    def __missing__(self, key: str) -> NoReturn:
        raise MissingEntry(f"{self._path} has no entry '{key}'. {_REMEDY}")

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """A copy or a pickle is a plain dict."""
        return dict, (dict(self),)


def _plain(value: Any) -> Any:
    """Strict JSON has no arrays and no NaN."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
