"""A sweep's folder: a run folder for each job, and the list of them."""

from dataclasses import dataclass
from pathlib import Path

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json, write_json, write_text
from urbanlab.runs.folder import FINISHED, FORMAT, contents

SWEEP = "sweep.json"


@dataclass(frozen=True)
class SweepFolder:
    path: Path
    verb: str
    jobs: dict[str, dict[str, str]]
    """Each job's folder name, and the values that set it apart."""

    @classmethod
    def open(cls, path: Path) -> "SweepFolder":
        saved = read_json(path / SWEEP)
        return cls(path, saved["verb"], saved["jobs"])

    @classmethod
    def claim(
        cls,
        path: Path,
        verb: str,
        fixed: dict[str, str],
        jobs: dict[str, dict[str, str]],
        hashes: dict[str, str],
    ) -> "SweepFolder":
        """The same sweep may come again, also with more values. One that did no work may be replaced."""
        if (path / SWEEP).is_file():
            saved = read_json(path / SWEEP)
            same = (saved["verb"], saved["fixed"]) == (verb, fixed) and saved["jobs"].keys() <= jobs.keys()
            if any((path / name).is_dir() for name in saved["jobs"]):
                if not same:
                    raise UserError(f"{path} holds another sweep. Give another output_dir.")
                if saved["hashes"] != hashes:
                    raise UserError(f"The data has changed since {path} was started. Start a new sweep.")
        elif contents(path):
            raise UserError(f"{path} holds something else than a sweep. Give another output_dir.")
        write_json(
            {"format": FORMAT, "verb": verb, "fixed": fixed, "hashes": hashes, "jobs": jobs}, path / SWEEP
        )
        return cls(path, verb, jobs)

    def record(self, name: str, failure: str | None) -> None:
        if failure:
            write_text(failure + "\n", self.path / f"{name}.error")
        else:
            (self.path / f"{name}.error").unlink(missing_ok=True)

    @property
    def unfinished(self) -> dict[str, str]:
        """Why each job that has no result has none."""
        causes = {}
        for name in self.jobs:
            if (error := self.path / f"{name}.error").exists():
                causes[name] = error.read_text(encoding="utf-8").splitlines()[0]
            elif not (self.path / name / FINISHED).exists():
                causes[name] = "It has not finished."
        return causes

    @property
    def finished(self) -> list[str]:
        unfinished = self.unfinished
        return [name for name in self.jobs if name not in unfinished]
