"""A job's folder: new, or holding this same job. Nothing else is ever written over."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from urbanlab.core.errors import UserError, absent
from urbanlab.core.files import PARTIAL, write_text
from urbanlab.core.full_lists import FULL_LISTS, lists_kept_in
from urbanlab.core.settings import Settings, flattened
from urbanlab.core.wording import listing
from urbanlab.runs.input_files import input_files, input_hashes

FORMAT = 2
CONFIG = "config.yaml"
FINISHED = "FINISHED"
_LEFTOVERS = (PARTIAL, ".DS_Store", "desktop.ini", "Thumbs.db")


class Rehearsed(Exception):
    """A `fast_dev_run` went well. It leaves no run."""


def new_path(verb: str) -> Path:
    return Path("outputs") / f"{verb}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def contents(path: Path) -> list[Path]:
    """What a folder holds, less what a killed write or a file browser left there."""
    try:
        return [item for item in path.iterdir() if not item.name.startswith(_LEFTOVERS)]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UserError(f"{path}: cannot be used as an output folder ({error.strerror}).") from error


@dataclass(frozen=True)
class RunFolder:
    path: Path
    verb: str
    settings: Settings

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        config = _read_config(path)
        return cls(
            path,
            config["verb"],
            {key: config[key] for key in config if key not in {"format", "verb", "hashes"}},
        )

    @classmethod
    def claim(cls, path: Path, verb: str, settings: Settings) -> "RunFolder":
        config = {"format": FORMAT, "verb": verb, **settings, "hashes": input_hashes(settings)}
        if (path / CONFIG).is_file():
            _check_same(path, _read_config(path), config)
        elif contents(path):
            raise UserError(f"{path} holds something else than a run. Give another output_dir.")
        if not (path / FINISHED).exists():
            write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), path / CONFIG)
        return cls(path, verb, settings)

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    @property
    def finished(self) -> bool:
        return (self / FINISHED).exists()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Mark the folder finished when the block succeeds, unless it was only a rehearsal."""
        try:
            with lists_kept_in(self.path):
                yield
        except Rehearsed:
            self._release()
            return
        except Exception:
            self._release()
            raise
        for leftover in self.path.rglob(f"{PARTIAL}*"):
            leftover.unlink()
        write_text("", self / FINISHED)

    def _release(self) -> None:
        """Give the folder up if the job left no work in it, so that a corrected command can use it."""
        files = [item for item in self.path.rglob("*") if not item.is_dir()]
        if all(item.parent == self.path and item.name in {CONFIG, "data.json", FULL_LISTS} for item in files):
            for item in files:
                item.unlink()
            # The user may be standing in it.
            with suppress(OSError):
                for folder in sorted(self.path.glob("**"), reverse=True):
                    folder.rmdir()


def _read_config(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise absent(path, "run folder")
    try:
        config = yaml.safe_load((path / CONFIG).read_bytes())
    except (OSError, yaml.YAMLError) as error:
        inside = sorted(item.parent.name for item in path.glob(f"*/{CONFIG}"))
        hint = f"It holds these runs: {listing(inside)}." if inside else f"It has no readable {CONFIG}."
        raise UserError(f"{path} is not a run folder. {hint}") from error
    if not isinstance(config, dict) or not isinstance(config.get("format"), int) or "verb" not in config:
        raise UserError(f"{path} holds something else than a run.")
    if config["format"] > FORMAT:
        raise UserError(f"{path} has format {config['format']}, from a later urbanlab. Upgrade to open it.")
    if config["format"] == 1:
        from urbanlab.runs.migration import config_from_1

        return config_from_1(config, (path / FINISHED).exists())
    return config


def check_older_job(path: Path, verb: str, settings: Settings) -> None:
    """Refuse a folder that an earlier version started under other defaults."""
    if (path / CONFIG).is_file() and (held := _read_config(path))["format"] < FORMAT:
        advice = "An earlier urbanlab started it. Finish such jobs with resume=, or give another output_dir."
        _check_options(path, held, {"verb": verb, **settings}, advice)


def _check_options(path: Path, held: dict[str, Any], wanted: dict[str, Any], advice: str) -> None:
    old, new = (flattened(config | {"format": None, "hashes": None}) for config in (held, wanted))
    for name in (name for name in old | new if old.get(name) != new.get(name)):
        raise UserError(
            f"{path} holds another job: its {name} is {old.get(name)}, not {new.get(name)}. {advice}"
        )


def _check_same(path: Path, held: dict[str, Any], wanted: dict[str, Any]) -> None:
    _check_options(path, held, wanted, "Give another output_dir.")
    # Only what was hashed then: version 0.2.0 left out listed files, layers and sidecars.
    for name, digest in (held.get("hashes") or {}).items():
        if wanted["hashes"].get(name) != digest:
            source = input_files(wanted).get(name) or flattened(wanted).get(name.partition("[")[0])
            cause = "has changed" if name in wanted["hashes"] else "is gone"
            raise UserError(
                f"The data in {source} {cause} since {path} was started. Put it back, or start a new run."
            )
