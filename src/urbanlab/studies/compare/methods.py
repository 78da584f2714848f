"""The methods paragraph of a comparison."""

from collections.abc import Sequence

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import SIMULATED_DATA, cite, software
from urbanlab.reports.model_methods import described
from urbanlab.reports.run_methods import data_sentence
from urbanlab.reports.testing_methods import bootstrap_over, forecast_testing, split_sentence, unit_of
from urbanlab.studies.compare.entries import Entry
from urbanlab.tables.dataset import SIMULATED


def comparison_methods(
    entries: Sequence[Entry], tried: int, score: str, units: int, paired: str | None
) -> list[str]:
    """`tried` counts the settings that were chosen among, and `paired` names the pairs that were tested."""
    first = entries[0].results[0]
    metrics, about = first.metrics, first.about
    sentences = [SIMULATED_DATA if metrics["source"] == SIMULATED else None, data_sentence(metrics, about)]
    if "forecast" in metrics:
        sentences += forecast_testing(metrics)
    elif "design" in metrics:
        sentences.append(split_sentence(first.folder.settings["split"], metrics, about))

    names: dict[str, list[str]] = {}
    for entry in entries:
        run = entry.results[0].folder
        augmented = ", trained with generated rows" * (run.verb == "augment")
        names.setdefault(described(run.settings["model"], about) + augmented, []).append(entry.name)
    models = "; ".join(f"{model} ({joined(own)})" for model, own in names.items())
    seeds = sorted({len(entry.results) for entry in entries})
    averaged = f", as the mean over {' or '.join(map(str, seeds))} seeds" * (seeds != [1])
    sentences += [
        f"We scored {counted(len(entries), 'model')} on the same test rows: {models}.",
        f"Settings were chosen on the validation rows, among {tried:,} that were tried." if tried else None,
        f"The criterion was {score}{averaged}.",
    ]
    if paired is not None:
        between = " They also allow for the variation between seeds." * (seeds != [1])
        source = bootstrap_over(counted(units, f"test {unit_of(metrics)}"))
        sentences.append(f"The 95% intervals came from {source}.{between}")
    if paired:
        sentences.append(
            f"Differences were paired, with intervals that hold jointly for {paired} by the max-t method "
            f"{cite('westfall1993')}."
        )
    return [*filter(None, sentences), software()]
