"""A sweep in one table: each job, and the mean and spread over seeds."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from urbanlab.core.errors import UserError
from urbanlab.core.files import read_json
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.comparison import NO_VALIDATION, Comparison, add_comparison, chosen_sentence
from urbanlab.reports.page import Page
from urbanlab.reports.scores import scored_side
from urbanlab.reports.sweep import question, ranges, readable, sweep_methods
from urbanlab.runs.sweep import SweepFolder
from urbanlab.studies.compare import compare
from urbanlab.studies.compare.entries import by_validation, entries_by_model
from urbanlab.studies.compare.results import finished_results
from urbanlab.tables.writing import write_csv

_SHOWN_SCORES = 3


@dataclass(frozen=True)
class Summary:
    table: pd.DataFrame
    comparison: Comparison | None
    notes: list[str]
    notice: str | None


def summarise(sweep: SweepFolder) -> Summary:
    """Write `summary.csv` and `report.html` at the root, with a leaderboard where more than seeds vary."""
    paths = {name: sweep.path / name / "metrics.json" for name in sweep.finished}
    metrics: dict[str, dict] = {
        name: read_json(path) if path.exists() else {} for name, path in paths.items()
    }
    swept = list(dict.fromkeys(key for job in sweep.jobs.values() for key in job))
    varied = [key for key in swept if not key.endswith("seed")]
    jobs = pd.DataFrame([sweep.jobs[name] | _scores(metrics[name]) | {"folder": name} for name in metrics])
    table = _with_means(jobs, [key for key in swept if key not in varied], varied)
    notice = " ".join(dict.fromkeys(filter(None, (run.get("notice") for run in metrics.values())))) or None

    comparison, notes = None, []
    if varied and len(jobs.drop_duplicates(varied)) > 1 and any("test" in run for run in metrics.values()):
        try:
            comparison = compare([sweep.path])
        except UserError as refusal:
            notes.append(f"There is no leaderboard: {refusal}")
    choices = _choices(sweep) if varied and not comparison else []

    write_csv(table.assign(**{"note": notice} if notice else {}), sweep.path / "summary.csv")
    lines = [] if comparison else choices or ranges(sweep, metrics, varied)
    if comparison:
        page = Page(comparison.question, " ".join(comparison.verdict), notice)
        add_comparison(page, comparison, sweep.path)
    else:
        page = Page(
            question(sweep, swept), lines[0], notice, ["models", "indices", "types", "sofm", "efficiency"]
        )
        page.findings(lines[1:])
        page.methods(sweep_methods(sweep, swept))
    page.findings(
        [*notes, f"{len(metrics):,} of {len(sweep.jobs):,} jobs finished." * bool(sweep.unfinished)]
    )
    page.heading("Jobs")
    spread = "The spread is the standard deviation over the seeds. " * (len(table) > len(jobs))
    advice = "Choose settings by validation scores, not by test scores." * bool(
        varied and len(jobs.filter(regex="^test_").columns)
    )
    page.table(
        table.rename(columns=lambda name: name if name in swept else readable(name)),
        spread + advice or None,
        "summary",
        {job: f"{job}/report.html" for job in sweep.finished if (sweep.path / job / "report.html").exists()},
    )
    page.heading("Jobs with no result")
    page.notes(f"{name}: {cause}" for name, cause in sweep.unfinished.items())
    page.save(sweep.path / "report.html")
    choosing = bool(len(comparison.settings) if comparison else choices)
    return Summary(
        _shortened(table, swept, list(metrics.values()), choosing), comparison, [*notes, *lines], notice
    )


def _choices(sweep: SweepFolder) -> list[str]:
    """Each model's best settings where there is no leaderboard, for each data set and split on its own."""
    groups, lines = defaultdict(list), []
    for result in finished_results([sweep.path])[0]:
        groups[result.hashes].append(result)
    for results in groups.values():
        for entries in entries_by_model(results).values():
            score = entries[0].results[0].judged_by
            if (ranked := by_validation(entries, score)) is None:
                lines.append(NO_VALIDATION)
            elif len(ranked) > 1:
                best = ranked[0]
                name = f"{best.name} ({best.results[0].folder.path.name})" if len(groups) > 1 else best.name
                lines.append(chosen_sentence(name, score, best.mean("val", score), best.mean("test", score)))
    return list(dict.fromkeys(lines))


def _scores(metrics: dict) -> dict[str, float]:
    sides = [side for side in ("test", "val", "train") if isinstance(metrics.get(side), dict)]
    if "judged_by" not in metrics:
        return {name: value for name, value in metrics.items() if isinstance(value, int | float)}
    return {f"{side}_{name}": score for side in sides for name, score in metrics[side].items()}


def _with_means(jobs: pd.DataFrame, seeds: list[str], varied: list[str]) -> pd.DataFrame:
    jobs = jobs[[*jobs.columns.drop("folder"), "folder"]]
    if not seeds or jobs.select_dtypes("number").empty:
        return jobs
    parts = []
    for _, own in jobs.groupby(varied, sort=False) if varied else [(None, jobs)]:
        spread = own.select_dtypes("number").agg(["mean", "std"])
        parts += [
            own,
            spread.assign(**{seeds[0]: ["mean", "spread"]}, **{key: own[key].iloc[0] for key in varied}),
        ]
    return pd.concat(parts, ignore_index=True)


def _shortened(table: pd.DataFrame, swept: list[str], metrics: list[dict], choosing: bool) -> pd.DataFrame:
    """The few scores that fit a terminal: those of the validation rows, where settings are being chosen."""
    if "judged_by" not in metrics[0]:
        return table
    names = {}
    if side := "val" if choosing and "val" in metrics[0] else scored_side(metrics[0]):
        scores = sorted(metrics[0][side], key=lambda name: name != metrics[0]["judged_by"])[:_SHOWN_SCORES]
        names = {f"{side}_{name}": label(name) + ("" if side == "test" else f" ({side})") for name in scores}
    return table[[*swept, *names, "folder"]].rename(columns=names)
