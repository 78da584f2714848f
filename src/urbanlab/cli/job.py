"""Running one verb once, in its folder."""

import importlib
from pathlib import Path
from types import ModuleType

from urbanlab.cli import terminal
from urbanlab.cli.arguments import Command
from urbanlab.core.settings import Settings
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.folder import RunFolder
from urbanlab.runs.trust import foreign_code


def run_job(verb: str, settings: Settings, path: Path, alone: bool = True) -> None:
    """A verb's module has `run(settings, folder)`, and perhaps `show(folder)` for a job that runs alone."""
    if (verb == "fetch" and alone) or (verb == "predict" and settings["output"]):
        _module(verb).run(settings, None)
        return
    if not is_writer():
        if verb == "train" and not RunFolder(path, verb, settings).finished:
            _module(verb).run(settings, RunFolder(path, verb, settings))
        return
    settings = with_inputs(verb, settings)
    folder = RunFolder.claim(path, verb, settings)
    # A comparison is made again, because its sweep may have gone on.
    if folder.finished and verb != "compare":
        terminal.say(f"{path} is already finished. Its results are there.")
    else:
        try:
            with folder.working():
                _module(verb).run(settings, folder)
        except KeyboardInterrupt:
            trusting = foreign_code(settings) or settings.get("trust")
            again = Command(verb, typed={"trust": "true"} if trusting else {}, resume=str(path))
            raise KeyboardInterrupt(f"To go on: {again.line()}") from None
    if alone and folder.finished and hasattr(_module(verb), "show"):
        _module(verb).show(folder)


def with_inputs(verb: str, settings: Settings) -> Settings:
    """A verb's own `with_inputs`, if it has one, adds the files that the options name only indirectly."""
    return getattr(_module(verb), "with_inputs", dict)(settings)


def _module(verb: str) -> ModuleType:
    return importlib.import_module(f"urbanlab.cli.verbs.{verb}")
