"""Which names in two lists mean the same place. Panels and boundaries are both joined by this."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from urbanlab.tables.reading.vocabulary import TRANSLATION

PARTS = " / "
"""Stands between the parts of a name such as `Ohio / Washington County`, which are matched one by one."""

_PEOPLES = (
    "(?:(?:壮|回|藏|苗|彝|侗|瑶|白|傣|黎|畲|羌|满|土|水|怒|佤|土家|布依|朝鲜|哈尼|傈僳|景颇|拉祜|纳西|各)族"
    "|(?:蒙古|维吾尔|哈萨克|柯尔克孜)族?)*"
)
# The endings that say what kind of place a name is. "City" is not one: Carson is not Carson City.
_KINDS = {
    "province": f"省|特别行政区|{_PEOPLES}自治区|県|府|province|autonomousregion",
    "prefecture": f"地区|盟|{_PEOPLES}自治州|州|prefecture",
    "city": "市|특별시|광역시|시|municipality",
    "county": f"{_PEOPLES}自治县|县|군|county|parish",
    "district": "区|구|district",
}
_ENDING = re.compile(
    "(?P<stem>.{2,}?)(?:" + "|".join(f"(?P<{kind}>{endings})" for kind, endings in _KINDS.items()) + ")"
)
_ACCENTS_AND_MARKS = re.compile(r"[\u0300-\u036f]|(?<!\d)[-.,'’‘`·]|[-.,'’‘`·](?!\d)")
_CODE = re.compile(r"0*(\d+)(?:\.0+)?")
# Scores out of 100. A Chinese name of two characters that differs in one scores 50.
_NEAR, _NEAR_IF_SHORT = 78, 50


class _Name(NamedTuple):
    stem: str
    kinds: tuple[str | None, ...]

    def fits(self, other: "_Name") -> bool:
        """吉林 may be 吉林市 or 吉林省, but those two are different places."""
        return all(None in pair or pair[0] == pair[1] for pair in zip(self.kinds, other.kinds, strict=True))


@lru_cache(maxsize=2**18)
def place_key(name: str) -> str:
    """A name without its case, padding, character width and leading zeros."""
    parts = ("".join(unicodedata.normalize("NFKC", part).split()).casefold() for part in name.split(PARTS))
    return PARTS.join(code[1] if (code := _CODE.fullmatch(part)) else part for part in parts)


def candidates(names: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """For each name, the `known` names that differ only in spelling, accents or an ending such as 市."""
    by_stem = defaultdict(list)
    for other in known:
        by_stem[_parsed(other).stem].append(other)
    return {
        name: [other for other in by_stem.get(_parsed(name).stem, ()) if _parsed(name).fits(_parsed(other))]
        for name in names
    }


def match_places(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Each name's spelling among `known`. Names that have none, or could have several, are left out.

    The same text matches first, then the same `place_key`, then any other of the `candidates`. No two names
    get the same place.

    >>> match_places(["七台河", "广西省", "吉林省"], ["七台河市", "广西壮族自治区", "吉林市"])
    {'七台河': '七台河市', '广西省': '广西壮族自治区'}
    """
    names, known = dict.fromkeys(names), dict.fromkeys(known)
    found = {name: name for name in names if name in known}
    if len(found) == len(names):
        return found
    loose = candidates((name for name in names if name not in found), known)
    close = {
        name: [other for other in others if place_key(other) == place_key(name)]
        for name, others in loose.items()
    }
    for options in (close, loose):
        taken = set(found.values())
        free = {
            name: [other for other in others if other not in taken]
            for name, others in options.items()
            if name not in found
        }
        claims = Counter(other for others in free.values() for other in others)
        found |= {
            name: others[0] for name, others in free.items() if len(others) == 1 and claims[others[0]] == 1
        }
    return found


def near_matches(names: Iterable[str], known: Iterable[str], most: int = 3) -> dict[str, list[str]]:
    """The `known` names that are spelt most like each name, best first: to propose, never to join on."""
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import Prefix

    # Codes and numbered wards that differ by a digit are neighbours, not misprints.
    by_digits: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, texts in enumerate((names, known)):
        for text in texts:
            by_digits[re.sub(r"\D", "", place_key(text))][side].append(text)
    found = {}
    for these, those in by_digits.values():
        stems = [_parsed(other).stem for other in those]
        for name in these:
            stem = _parsed(name).stem
            least = _NEAR_IF_SHORT if len(stem) == 2 and not stem.isascii() else _NEAR
            alike = process.extract(stem, stems, scorer=fuzz.ratio, score_cutoff=least, limit=most + 1)
            longer = process.extract(stem, stems, scorer=Prefix.similarity, score_cutoff=max(len(stem), 2))
            best = dict.fromkeys(those[at] for *_, at in (*alike, *longer) if those[at] != name)
            if best:
                found[name] = list(best)[:most]
    return found


@lru_cache(maxsize=2**18)
def _parsed(name: str) -> _Name:
    stems, kinds = [], []
    for part in place_key(name).split(PARTS):
        bare = unicodedata.normalize("NFC", _ACCENTS_AND_MARKS.sub("", unicodedata.normalize("NFD", part)))
        bare = re.sub(f"{TRANSLATION}$", "", bare)
        ending = _ENDING.fullmatch(bare)
        stems.append(ending["stem"] if ending else bare)
        kinds.append(ending.lastgroup if ending else None)
    return _Name(PARTS.join(stems), tuple(kinds))
