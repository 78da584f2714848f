"""The methods paragraph of `panel`."""

from urbanlab.core.wording import counted, joined
from urbanlab.reports.methods import software
from urbanlab.studies.panel.study import Panel

_FILLS = {
    "interpolate": "by linear interpolation in time",
    "geometric": "by interpolation at a constant rate of growth",
    "carry": "by carrying the last value forward",
    "zero": "with zero",
}
_MOST_NAMED = 6


def panel_methods(panel: Panel) -> list[str | None]:
    recipe, counts = panel.recipe, panel.metrics
    names = list(dict.fromkeys(source.name for source in recipe.sources))
    sources = counted(len(names), "source table") + f" ({joined(names)})" * (len(names) <= _MOST_NAMED)
    spelt = len(panel.respelled.drop_duplicates(["written", "id"])) if len(panel.respelled) else 0
    fills = joined(
        f"{counted(count, 'missing value')} {_FILLS[method]}"
        for method, count in panel.filled["method"].value_counts().items()
    )
    conditions = [each.text for each in (*(source.where for source in recipe.sources), recipe.where) if each]
    scaled = dict.fromkeys(
        f"{name} by {factor:g}" for each in recipe.sources for name, factor in each.scale.items()
    )
    return [
        f"We built a table of {counted(counts['columns'], 'variable')} for "
        f"{counted(counts['places'], 'place')}{span_of(panel)}, with {counted(counts['rows'], 'row')}, from "
        f"{sources}.",
        f"We matched {counted(spelt, 'variant spelling')} to their places." * bool(spelt),
        f"Of the places, {counts['unmatched']:,} could not be matched in every source."
        * bool(counts["unmatched"]),
        f"For {counted(len(panel.constants), 'variable')} the source had one value for a place, which was "
        "repeated in every period." * bool(panel.constants),
        f"Where needed for a common unit, we multiplied {joined(scaled)}." * bool(scaled),
        f"Sources disagreed on {counted(len(panel.overlaps), 'value')}, and the {recipe.overlap} was kept."
        * bool(len(panel.overlaps)),
        f"We corrected {counted(len(panel.corrected), 'value')}." * bool(len(panel.corrected)),
        f"We filled {fills}." if fills else "No missing value was filled.",
        *(
            f"We deflated {joined(each.columns.values())} to prices of {each.base} by {each.index}."
            for each in recipe.deflate
        ),
        f"We derived {joined(f'{name} = {formula.text}' for name, formula in recipe.derive.items())}."
        * bool(recipe.derive),
        f"Rows were kept where {joined(dict.fromkeys(conditions))}." * bool(conditions),
        "A screen for outliers, jumps and changes of unit flagged "
        + (
            f"{counted(counts['suspects'], 'value')}, which it left unchanged."
            if counts["suspects"]
            else "no value."
        ),
        software(),
    ]


def span_of(panel: Panel) -> str:
    """As in ` in 10 periods (2008 to 2017)`, if the panel has a time."""
    if "time" not in panel.frame:
        return ""
    first, last = panel.coverage["time"].iloc[[0, -1]]
    return (
        f" in {first}" if first == last else f" in {panel.metrics['periods']:,} periods ({first} to {last})"
    )
