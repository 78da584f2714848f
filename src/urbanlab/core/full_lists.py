"""The file that holds in full each list that a message has cut short."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

FULL_LISTS = "full_lists.txt"

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


def keep_in_full(start: str, names: Sequence[str]) -> str:
    """Save the names under the `start` that a message shows. Return the file, as the message is to name it.

    That is a file of the run's folder or, outside a run, a temporary one that outlasts the process.
    """
    lines = (" ".join(line.splitlines()) for line in (f"{start}:", *(f"  {name}" for name in names)))
    entry = "\n".join(lines) + "\n\n"
    if folder := _folder.get():
        _append(entry, folder / FULL_LISTS)
        return FULL_LISTS
    return str(_append(entry, _spare_folder() / FULL_LISTS))


@contextmanager
def lists_kept_in(folder: Path | None) -> Iterator[None]:
    """Keep the block's long lists in that folder.

    A failed job may lose its folder, so an error's lists are copied to the temporary file, which it names.
    They alone do not keep a corrected command from using the folder.
    """
    token = _folder.set(folder)
    try:
        yield
    except Exception as error:
        if folder and (path := folder / FULL_LISTS).exists():
            if (named := f"(all in {FULL_LISTS})") in str(error):
                spare = _append(path.read_text("utf-8"), _spare_folder() / FULL_LISTS)
                error.args = (str(error).replace(named, f"(all in {spare})"),)
            if list(folder.iterdir()) == [path]:
                path.unlink()
        raise
    finally:
        _folder.reset(token)


@cache
def _spare_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="urbanlab-"))


def _append(entry: str, path: Path) -> Path:
    """Folds and resumed jobs say the same things again, and each is kept once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(0)
        if (encoded := entry.encode(errors="backslashreplace")) not in file.read():
            file.write(encoded)
    return path
