"""Many jobs through Hydra's sweeper and launchers. A job that fails costs none of the others."""

import gc
import hashlib
import itertools
import math
import os
import re
import shlex
import sys
import traceback
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Quote, QuotedString
from omegaconf import DictConfig

from urbanlab.cli import terminal
from urbanlab.cli.arguments import Command, as_words, is_group
from urbanlab.cli.checks import check_overrides
from urbanlab.cli.compose import compose_job, explained, plain
from urbanlab.cli.job import run_job
from urbanlab.cli.launchers import launcher_overrides, take_share
from urbanlab.core.errors import UserError
from urbanlab.core.settings import CONF, choices
from urbanlab.runs.fitting.ranks import is_writer
from urbanlab.runs.folder import input_hashes
from urbanlab.runs.sweep import SweepFolder

MOST_JOBS = 10_000
# Hydra leaves the folders and the logging to us.
_BARE = [
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
    "hydra.output_subdir=null",
    "hydra.sweep.subdir=.",
]


def run_sweep(command: Command, path: Path) -> int:
    with explained():
        values = {key: _values(key, text) for key, text in command.overrides.items()}
        swept = [key for key in values if len(values[key]) > 1]
        if math.prod(map(len, values.values())) > MOST_JOBS:
            raise UserError(f"A sweep has at most {MOST_JOBS:,} jobs.")
        jobs = [dict(zip(values, job, strict=True)) for job in itertools.product(*values.values())]
        groups = [key for key in values if is_group(command.verb, key)]
        for chosen in itertools.product(*(values[group] for group in groups)):
            check_overrides(command.verb, command.overrides | dict(zip(groups, chosen, strict=True)))
        launching = launcher_overrides(command, jobs[0], len(jobs))
        fixed = {key: jobs[0][key] for key in values if key not in swept and not key.startswith("hydra")}
        inputs = input_hashes(compose_job(replace(command, overrides=jobs[0])))
        hashes = {key: digest for key, digest in inputs if key not in swept}
        names = {_name(job, swept): _pick(job, swept) for job in jobs}
        sweep = SweepFolder.claim(path, command.verb, fixed, names, hashes)
        words = [*as_words({key: ",".join(options) for key, options in values.items()}), *launching, *_BARE]
        try:
            _launch(command.verb, words, sweep, swept)
        except KeyboardInterrupt:
            if jobs[0].get("hydra/launcher") == "slurm":
                line = shlex.join(["urbanlab", "compare", f"runs={path}"])
                raise KeyboardInterrupt(f"The jobs go on in the cluster. For their results: {line}") from None
            again = [word for word in command.words if not word.startswith("output_dir=")]
            line = shlex.join(["urbanlab", command.verb, *again, f"output_dir={path}"])
            raise KeyboardInterrupt(f"To go on: {line}") from None

    from urbanlab.cli.summary import show_sweep

    return show_sweep(SweepFolder.open(path))


def _launch(verb: str, words: list[str], sweep: SweepFolder, swept: list[str]) -> None:
    root, parent = sweep.path.resolve(), os.getpid()

    def task(config: DictConfig) -> None:
        overrides = OverridesParser.create().parse_overrides(list(HydraConfig.get().overrides.task))
        job = {override.get_key_element(): override.get_value_element_as_str() for override in overrides}
        if os.getpid() != parent:
            terminal.start_logging()
            take_share(root, HydraConfig.get().runtime.choices["hydra/launcher"])
        _run_one(verb, config, SweepFolder.open(root), _name(job, swept))

    folder = "hydra.sweep.dir=" + QuotedString(str(root), Quote.single).with_quotes()
    with (
        patch.object(sys, "argv", [verb, "-m", *words, folder]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
    ):
        try:
            hydra.main(str(CONF), verb, version_base="1.3")(task)()
        except (RuntimeError, OSError) as error:
            terminal.complain(f"The launcher failed: {str(error).strip().splitlines()[0]}")


def _run_one(verb: str, config: DictConfig, sweep: SweepFolder, name: str) -> None:
    failure = None
    try:
        with explained():
            settings = plain(config)
        run_job(verb, settings, sweep.path / name, alone=False)
    except UserError as error:
        failure = str(error)
    except Exception as error:
        failure = f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}"
    if is_writer():
        sweep.record(name, failure)
    if failure:
        terminal.complain(f"{name} failed: {failure.splitlines()[0]}")
    gc.collect()
    gc.freeze()


def _values(key: str, text: str) -> list[str]:
    (override,) = OverridesParser.create().parse_overrides([f"{key}={text}"])
    if isinstance(glob := override.value(), Glob):
        return glob.filter(choices(key))
    if override.is_sweep_override():
        return list(dict.fromkeys(itertools.islice(override.sweep_string_iterator(), MOST_JOBS + 1)))
    return [override.get_value_element_as_str()]


def _pick(job: Mapping[str, str], swept: list[str]) -> dict[str, str]:
    return {key.lstrip("+"): job[key].strip("'\"") for key in swept}


def _name(job: Mapping[str, str], swept: list[str]) -> str:
    """Such as `model-vit_seed-2`. A name that had to be cut or changed ends in a hash, to stay unique."""
    name = "_".join(f"{key}-{value}" for key, value in _pick(job, swept).items()) or "job"
    safe = re.sub(r"[^\w.-]+", "-", name)[:80]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
