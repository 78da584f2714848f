"""A sweep's folder: a run folder for each job, and the list of them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json, write_text
from urbanlab.core.settings import Settings, flattened
from urbanlab.runs.folder import FINISHED, FORMAT, contents
from urbanlab.runs.input_files import file_hash, input_files

SWEEP = "sweep.json"


@dataclass(frozen=True)
class SweepFolder:
    path: Path
    verb: str
    jobs: dict[str, dict[str, str]]
    """Each job's folder name, and the values that set it apart."""
    hashes: dict[str, str] = field(default_factory=dict)
    """Each input file, as it was when the sweep first met it."""

    @classmethod
    def open(cls, path: Path) -> "SweepFolder":
        saved = read_json(path / SWEEP)
        return cls(path, saved["verb"], saved["jobs"], saved["hashes"])

    @classmethod
    def claim(
        cls,
        path: Path,
        verb: str,
        fixed: dict[str, str],
        jobs: dict[str, dict[str, str]],
        settings: list[Settings],
    ) -> "SweepFolder":
        """The same sweep may come again, also with more values. One that did no work may be replaced."""
        hashes = _hashes(settings)
        if (path / SWEEP).is_file():
            saved = read_json(path / SWEEP)
            same = (saved["verb"], _unquoted(saved["fixed"])) == (verb, _unquoted(fixed))
            if any((path / name).is_dir() for name in saved["jobs"]):
                if not same or not saved["jobs"].keys() <= jobs.keys():
                    raise UserError(f"{path} holds another sweep. Give another output_dir.")
                # Version 0.2.0 listed each hash under its option's name.
                named = {name: value for own in settings for name, value in flattened(own).items()}
                pinned = {named.get(name, name): digest for name, digest in saved["hashes"].items()}
                _check_unchanged(pinned, hashes, path)
                hashes = pinned | hashes
        elif contents(path):
            raise UserError(f"{path} holds something else than a sweep. Give another output_dir.")
        write_json(
            {"format": FORMAT, "verb": verb, "fixed": fixed, "hashes": hashes, "jobs": jobs}, path / SWEEP
        )
        return cls(path.resolve(), verb, jobs, hashes)

    @contextmanager
    def same_inputs(self, name: str, settings: Settings) -> Iterator[None]:
        """A job runs on the sweep's inputs. If one was replaced while it ran, its work is thrown away."""
        if (self.path / name / FINISHED).exists():
            yield
            return
        _check_unchanged(self.hashes, _hashes([settings]), self.path)
        try:
            yield
        finally:
            try:
                _check_unchanged(self.hashes, _hashes([settings]), self.path)
            except UserError:
                shutil.rmtree(self.path / name, ignore_errors=True)
                raise

    def record(self, name: str, failure: str | None) -> None:
        if failure:
            write_text(failure + "\n", self.path / f"{name}.error")
        else:
            (self.path / f"{name}.error").unlink(missing_ok=True)

    @property
    def errors(self) -> dict[str, str]:
        files = {name: self.path / f"{name}.error" for name in self.jobs}
        return {
            name: file.read_text("utf-8").splitlines()[0] for name, file in files.items() if file.exists()
        }

    @property
    def unfinished(self) -> dict[str, str]:
        """Why each job that has no result has none."""
        waiting = [name for name in self.jobs if not (self.path / name / FINISHED).exists()]
        return dict.fromkeys(waiting, "It has not finished.") | self.errors

    @property
    def finished(self) -> list[str]:
        unfinished = self.unfinished
        return [name for name in self.jobs if name not in unfinished]


def _hashes(jobs: list[Settings]) -> dict[str, str]:
    """Of the files that these jobs name, each read once."""
    files = {file for settings in jobs for file in input_files(settings).values()}
    return {str(file): file_hash(file) for file in sorted(files)}


def _check_unchanged(pinned: dict[str, str], hashes: dict[str, str], path: Path) -> None:
    for file, digest in hashes.items():
        if pinned.get(file, digest) != digest:
            raise UserError(
                f"{file} has changed since {path} was started. Put it back, or start a new sweep."
            )


def _unquoted(fixed: dict[str, str]) -> dict[str, str]:
    return {key: text.strip("'") for key, text in fixed.items()}
