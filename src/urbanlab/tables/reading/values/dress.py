"""What stands around the digits of a number: signs, currencies, units, multipliers and footnote marks."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.text import among, blanked, flags, matches, trimmed
from urbanlab.tables.reading.values.signs import LABEL_SUFFIX, MULTIPLIERS

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹₽]|USD |EUR |GBP |CNY |RMB |Rs\.? )"
_INFINITY = r"(?i)^[+-]?(?:inf|infinity|∞)$"
LETTERS_FIRST = f"^{_CURRENCY}|{_INFINITY}"
_DRESSED = (
    rf"^'?(?P<open>\()?(?P<sign>[+-])? ?(?P<currency>{_CURRENCY}?) *"
    r"(?P<late_sign>[+(-])?(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|[ '’][0-9]{3})*)"
    r"(?:[eE](?P<exponent>[+-]?[0-9]{1,3}))?(?P<minus>-)?(?P<gap> *)"
    r"(?P<unit>(?:[^ -#&-@\[-`{-~…→·±]|/[^ -@])(?:[^ -$&-\-0-@\[-`{-~]| [^ -@]|\^?[23])*?)?"
    r"(?P<close>\))?(?: ?(?:[*†‡]+|\[\w\]|\(\w\))| [0-9]\))?$"
)
_RAISED = "[¹²³⁰-⁹①-⑳]"
_HEMISPHERE = re.compile("° ?[NSEW]")


def undress(cells: pa.Array) -> tuple[pa.Array, pa.Array, np.ndarray]:
    """Each cell's signed digits and unit, null if it is no number, and whether it had a multiplier."""
    coded = cells.dictionary_encode()
    parts = pc.extract_regex(_respelled(coded.dictionary), _DRESSED)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    has = {name: flags(pc.not_equal(found, "")) for name, found in part.items()}

    opens = has["open"] | among(part["late_sign"], ["("])
    polar = among(part["unit"], ["°S", "° S", "°W", "° W"])
    signs = has["open"].astype(int) + has["sign"] + has["late_sign"] + has["minus"] + polar
    negative = (signs > 0) & ~among(part["sign"], ["+"]) & ~among(part["late_sign"], ["+"])
    is_label = (
        ~has["gap"]
        & ~has["currency"]
        & matches(part["unit"], LABEL_SUFFIX)
        & ~matches(part["digits"], "[.,]")
    )
    wrong = (signs > 1) | (opens != has["close"]) | is_label

    # 300 K is a temperature, and 300K three hundred thousand.
    kelvin = has["gap"] & ~has["currency"] & among(part["unit"], ["K"])
    unit, power = _without_multiplier(pc.if_else(kelvin, "kelvin", part["unit"]))
    exponent = pc.utf8_ltrim(blanked(part["exponent"], ~has["exponent"]), "+").cast(pa.int64()).fill_null(0)
    digits = pc.binary_join_element_wise(
        pc.if_else(negative, "-", ""),
        pc.replace_substring_regex(part["digits"], "[ '’]", ""),
        "e",
        pc.add(exponent, power).cast(pa.string()),
        "",
    )
    unit = trimmed(pc.binary_join_element_wise(pc.utf8_rtrim(part["currency"], " "), unit, ""))
    at = coded.indices.to_numpy()
    return blanked(digits, wrong).take(at), blanked(unit, wrong).take(at), ((power > 0) & ~wrong)[at]


def _respelled(texts: pa.Array) -> pa.Array:
    if not flags(pc.string_is_ascii(texts)).all():
        # Normalising would turn a footnote mark into a digit. A power of ten is no footnote mark.
        texts = blanked(texts, matches(texts, "^10[¹²³⁰-⁹]"))
        texts = pc.replace_substring_regex(texts, rf"([0-9０-９]) ?{_RAISED}+[)⁾]?$", r"\1")
        texts = pc.utf8_normalize(blanked(texts, matches(texts, f"[0-9０-９] ?(?:{_RAISED}|[¼-¾])")), "NFKC")
        texts = pc.replace_substring_regex(texts, "[−‐‑‒–—]|^[△▲]", "-")
    texts = pc.if_else(matches(texts, _INFINITY), pc.replace_substring_regex(texts, "[^+-]+", "1e999"), texts)
    return pc.replace_substring_regex(texts, r"([0-9])\.($|[eE][+-]?[0-9])", r"\1\2")


def _without_multiplier(units: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """`万元` is the unit `元` and the fourth power of ten."""
    coded = units.fill_null("").dictionary_encode()
    rests, powers = zip(*map(_split_multiplier, coded.dictionary.to_pylist()), strict=True)
    return pa.array(rests, pa.string()).take(coded.indices), np.array(powers)[coded.indices.to_numpy()]


def _split_multiplier(unit: str) -> tuple[str, int]:
    for word, power in MULTIPLIERS.items():
        rest = unit[len(word) :]
        if unit.lower().startswith(word) and (not word.isascii() or rest[:1] in ("", " ")):
            return rest.strip(), power
    return "°" if _HEMISPHERE.fullmatch(unit) else unit, 0
