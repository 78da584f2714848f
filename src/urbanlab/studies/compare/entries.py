"""Runs grouped by model and by settings, and each model's settings chosen on validation rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from urbanlab.core.settings import flattened
from urbanlab.methods.evaluation.scores import lower_is_better
from urbanlab.runs.folder import CONFIG
from urbanlab.studies.compare.results import Result

# These change no fit, or are already in the hashes of the data and the split.
_NOT_SETTINGS = ("seed.", "split.", "logger.", "caveat.", "trust.", "data.path.", "data.root.", "data.name.")


@dataclass(frozen=True)
class Entry:
    """Runs that differ only by seed."""

    model: str
    name: str
    results: list[Result]

    def mean(self, side: str, score: str) -> float:
        return float(np.mean([result.score(side, score) for result in self.results]))


@dataclass(frozen=True)
class _Option:
    """Two options are the same if their values are, or the contents of the files that they name."""

    identity: str
    shown: str


def entries_by_model(results: Sequence[Result]) -> dict[str, list[Entry]]:
    """Each entry is named by its model, and by the options that set it apart. A repeated seed counts once."""
    by_name = defaultdict(list)
    for result in results:
        name, verb = result.folder.settings["model"]["name"], result.folder.verb
        by_name[name if verb == "train" else f"{name} ({verb})"].append((result, _options(result)))
    by_model = defaultdict(list)
    for name, runs in by_name.items():
        # The class of a user's network or estimator is another model, not another setting.
        classes = [
            {key: own[key] for key in own if key.startswith("model.") and key.endswith("._target_")}
            for _, own in runs
        ]
        for run, words in zip(runs, _differences(classes), strict=True):
            by_model[" ".join([name, *words.values()])].append(run)
    return {model: _entries(model, runs) for model, runs in by_model.items()}


def by_validation(entries: Sequence[Entry], score: str) -> list[Entry] | None:
    """The best first, by the seeds' mean validation score. None if several have no such score."""
    scores = np.array([entry.mean("val", score) for entry in entries])
    if len(entries) > 1 and np.isnan(scores).all():
        return None
    return [entries[at] for at in np.argsort(scores if lower_is_better(score) else -scores, kind="stable")]


def _entries(model: str, runs: Sequence[tuple[Result, dict[str, _Option]]]) -> list[Entry]:
    versions = [result.metrics["versions"]["urbanlab"] for result, _ in runs]
    options = _across_versions([own for _, own in runs], versions)
    seeds: dict[str, dict[int, Result]] = defaultdict(dict)
    for (result, _), words in zip(runs, _differences(options), strict=True):
        name = " ".join([model, *(f"{key.removeprefix('model.')}={word}" for key, word in words.items())])
        seeds[name].setdefault(result.metrics["seed"], result)
    return [Entry(model, name, list(own.values())) for name, own in seeds.items()]


def _options(result: Result) -> dict[str, _Option]:
    hashes = yaml.safe_load((result.folder / CONFIG).read_bytes()).get("hashes") or {}
    options = {}
    for key, value in flattened(result.folder.settings).items():
        # Our own classes move between versions, and the name beside them says which they are.
        ours = key.count(".") == 1 and key.endswith("._target_") and str(value).startswith("urbanlab.")
        if ours or f"{key}.".startswith(_NOT_SETTINGS):
            continue
        text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        if key in hashes:
            options[key] = _Option(hashes[key], Path(text).name)
        else:
            options[key] = _Option(text, text.rpartition(".")[2] if key.endswith("._target_") else text)
    return options


def _across_versions(options: list[dict[str, _Option]], versions: list[str]) -> list[dict[str, _Option]]:
    """One option, `version`, stands for all that some version lacks and that vary in no other way."""
    values: dict[str, dict[str, set[_Option | None]]] = {}
    for key in {key for own in options for key in own}:
        values[key] = defaultdict(set)
        for own, version in zip(options, versions, strict=True):
            values[key][version].add(own.get(key))
    newer = {
        key
        for key, seen in values.items()
        if {None} in seen.values() and all(len(each) == 1 for each in seen.values())
    }
    return [
        {key: own[key] for key in own if key not in newer}
        | ({"version": _Option(version, version)} if newer else {})
        for own, version in zip(options, versions, strict=True)
    ]


def _differences(options: Sequence[dict[str, _Option]]) -> list[dict[str, str]]:
    """For each run, a word for each of its options that is not the same in all the runs."""
    words: list[dict[str, str]] = [{} for _ in options]
    for key in dict.fromkeys(key for own in options for key in own):
        shown = {own[key].identity: own[key].shown for own in options if key in own}
        if len(shown) == 1 and all(key in own for own in options):
            continue
        if len(set(shown.values())) < len(shown):
            shown = {identity: f"{word}#{at}" for at, (identity, word) in enumerate(shown.items(), 1)}
        for own, said in zip(options, words, strict=True):
            if key in own:
                said[key] = shown[own[key].identity]
    return words
