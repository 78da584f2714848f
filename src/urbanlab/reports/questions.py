"""A located run's two scores, and the question that each answers."""

from typing import Any

from urbanlab.tables.writing import cell_text


def second_column(metrics: dict[str, Any]) -> dict[str, str]:
    """The entry of `metrics.json` that has the second score, and its heading."""
    if "regions" not in metrics:
        return {}
    tested = metrics["regions"]["tested"]
    return {"test_places": "Among known places"} if tested else {"test_regions": "In new regions"}


def with_both_questions(sentence: str, metrics: dict[str, Any]) -> str:
    """The sentence on the test score, with what it is a score of, and then the other score."""
    if not (regions := metrics.get("regions")):
        return sentence
    name, (side,) = metrics["judged_by"], second_column(metrics)
    held = metrics["test_regions_size"]["places"]
    units = f"values of '{regions['column']}'" if regions["column"] else "blocks of the map"
    new = f"In whole new regions ({held:,} of {regions['count']:,} {units})"
    known = "For places among known ones"
    first, second = (new, known) if regions["tested"] else (known, new)
    if metrics.get(side, {}).get(name) is None:
        return f"{first}: {sentence}"
    ends = metrics[f"{side}_intervals"][name]
    interval = "" if None in ends else f" (95% interval {' to '.join(map(cell_text, ends))})"
    return f"{first}: {sentence} {second}: {cell_text(metrics[side][name])}{interval}."
