"""What each type is like, and what sets it apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from urbanlab.core.wording import listing
from urbanlab.tables.indicators.places import Places

# A sentence names up to three indicators, each at least this many standard deviations from the mean.
_TRAITS, _NOTABLE = 3, 0.3


@dataclass(frozen=True)
class Profiles:
    places: Places
    scaled: np.ndarray
    weights: np.ndarray
    types: np.ndarray
    """Each place's type, from 1."""

    @cached_property
    def centres(self) -> np.ndarray:
        return pd.DataFrame(self.scaled).groupby(self.types).mean().to_numpy()

    @cached_property
    def departures(self) -> np.ndarray:
        """Each indicator's part in the squared distance from a type's centre to that of all typed places."""
        return self.weights * (self.centres - self.scaled.mean(axis=0)) ** 2

    @cached_property
    def means(self) -> pd.DataFrame:
        """In the table's own units, over the values that were not filled in."""
        known = pd.DataFrame(np.where(self.places.missing, np.nan, self.places.values))
        return self._by_indicator(known.groupby(self.types).mean().to_numpy(), known.mean().to_numpy())

    def scaled_means(self) -> pd.DataFrame:
        return self._by_indicator(self.centres, self.scaled.mean(axis=0))

    def contributions(self) -> pd.DataFrame:
        """Each group's share of a type's `departures`. A type's shares add up to 1."""
        total = self.departures.sum(axis=1, keepdims=True)
        shares = np.divide(self.departures, total, out=np.full_like(self.departures, np.nan), where=total > 0)
        groups = self.places.system.groups
        columns = _type_columns(shares @ np.array(list(groups.values())).T)
        return pd.DataFrame({"group": list(groups), **columns})

    def summary(self, change: np.ndarray, stability: np.ndarray) -> pd.DataFrame:
        measures = {"change": change, "score": self.scaled @ self.weights, "stability": stability}
        by_type = pd.DataFrame(measures).groupby(self.types)
        summary = by_type.mean().rename_axis("type")
        summary.insert(0, "places", by_type.size())
        summary.insert(1, "share", by_type.size() / len(self.types))
        summary["description"] = [self._sentence(number) for number in summary.index]
        off_centre = pd.Series((self.scaled - self.centres[self.types - 1]) ** 2 @ self.weights)
        labels = self.places.labels
        summary["typical"] = [
            listing(labels.iloc[part.nsmallest(3).index]) for _, part in off_centre.groupby(self.types)
        ]
        return summary.reset_index()

    def _sentence(self, number: int) -> str:
        own, overall = self.means[f"type_{number}"], self.means["all_typed"]
        notable = (own - overall).abs() > _NOTABLE * self._spreads
        ranked = [
            at for at in np.argsort(-self.departures[number - 1]) if notable[at] and self.weights[at] > 0
        ]
        traits = [
            f"{'high' if own[at] > overall[at] else 'low'} {self.places.system.names[at]} "
            f"({_against(own[at], overall[at])})"
            for at in ranked[:_TRAITS]
        ]
        return f"Set apart by {'; '.join(traits)}." if traits else "Near the average on every indicator."

    @cached_property
    def _spreads(self) -> np.ndarray:
        return self.places.values.std(axis=0)

    def _by_indicator(self, by_type: np.ndarray, overall: np.ndarray) -> pd.DataFrame:
        names = [{"indicator": each.name, "group": each.group} for each in self.places.system.indicators]
        return pd.DataFrame(names).assign(**_type_columns(by_type), all_typed=overall)


def _type_columns(by_type: np.ndarray) -> dict[str, np.ndarray]:
    return {f"type_{number}": row for number, row in enumerate(by_type, start=1)}


def _against(own: float, overall: float) -> str:
    """Both numbers, with enough digits to show how they differ."""
    digits = max(1 - int(np.floor(np.log10(abs(own - overall)))), 0)
    return f"{own:,.{digits}f} against {overall:,.{digits}f}"
