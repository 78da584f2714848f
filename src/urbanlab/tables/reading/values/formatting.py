"""One cell: its digits, apart from the signs, units, multipliers and footnote marks around them."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from urbanlab.tables.reading.vocabulary import MISSING_AMONG_NUMBERS, MULTIPLIERS, says

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2})*|(?:,[0-9]{3})*),[0-9]{3}"  # groups of two are Indian: 12,34,567
WITH_POINT = rf"^-?(?:(?:[0-9]+|{_GROUPED})(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}$"
WITH_COMMA = rf"^-?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?|,[0-9]+){_EXPONENT}$"
_BARE = re.compile(f"{WITH_POINT}|{WITH_COMMA}")
_FORMATTED = re.compile(
    r"'?(?P<open>\()?(?P<sign>[+-])? ?(?P<currency>[A-Z]{0,2}[$€£¥₩₹₽]|(?:USD|EUR|GBP|CNY|RMB|Rs\.?)(?= ))? *"
    r"(?P<late_sign>[+(-])?(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|[ '’][0-9]{3})*)(?:\.(?=$|[eE]))?"
    r"(?:[eE](?P<exponent>[+-]?[0-9]{1,3}))?(?P<minus>-)?(?P<gap> *)"
    r"(?P<unit>(?:[^ -#&-@\[-`{-~…→·±]|/[^ -@])(?:[^ -$&-\-0-@\[-`{-~]| [^ -@]|\^?[23])*?)?"
    r"(?P<close>\))?(?: ?(?:[*†‡]+|\[\w\]|\(\w\))| [0-9]\))?"
)
_RAISED = "[¹²³⁰-⁹①-⑳]"


class Kind(IntEnum):
    EMPTY, MISSING, WORD, NUMBER, AMOUNT = range(1, 6)  # an amount has a unit


class Parts(NamedTuple):
    digits: str  # with their sign and exponent
    unit: str = ""
    multiplied: bool = False


def kind_of(text: str) -> Kind:
    if _BARE.match(text):
        return Kind.NUMBER
    if not text or text in MISSING_AMONG_NUMBERS or says(text, "missing_form"):
        return Kind.MISSING if text else Kind.EMPTY
    parts = split(text)
    return Kind.WORD if parts is None else Kind.AMOUNT if parts.unit else Kind.NUMBER


def split(text: str) -> Parts | None:
    """None if the cell is no number. `5%` is 0.05, as a spreadsheet stores it."""
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Parts("-1e999" if text.startswith("-") else "1e999")
    if len(text) > 60 or (text[:1].isalpha() and not text[0].isupper()):
        return None
    if not text.isascii():
        # Normalising would turn a footnote mark into a digit. A power of ten is no footnote mark.
        text = re.sub(rf"(?<=\d)(?<!^10) ?{_RAISED}+[)⁾]?$", "", text)
        if re.search(rf"\d ?(?:{_RAISED}|[¼-¾])", text):
            return None
        text = re.sub("[−‐‑‒–—]|^[△▲]", "-", unicodedata.normalize("NFKC", text))
    if not (found := _FORMATTED.fullmatch(text)):
        return None
    part = found.groupdict("")
    unit, digits, power = part["unit"], re.sub("[ '’]", "", part["digits"]), 0
    signs = part["open"] + part["sign"] + part["late_sign"] + part["minus"]
    if re.fullmatch("° ?[NSEW]", unit):
        unit, signs = "°", signs + "-" * (unit[-1] in "SW")
    is_label = not (part["gap"] or part["currency"]) and digits.isdigit() and says(unit, "label_suffix")
    if len(signs) > 1 or (signs == "(") != bool(part["close"]) or is_label or not _BARE.match(digits):
        return None
    is_kelvin = unit == "K" and part["gap"] and not part["currency"]
    for word, exponent in MULTIPLIERS.items() if unit and not is_kelvin else ():
        if unit.lower().startswith(word) and (not word.isascii() or unit[len(word) :][:1] in ("", " ")):
            unit, power = unit[len(word) :].strip(), exponent
            break
    exponent = int(part["exponent"] or 0) + power - 2 * (unit == "%")
    return Parts(f"{'-' * (signs not in '+')}{digits}e{exponent}", part["currency"] + unit, power > 0)
