"""The signs that statistical tables put beside numbers, or in their place."""

import pyarrow as pa

_ANYWHERE = (
    "-- --- ---- —— – — ― － －－ .. ... .... … …… ·· ··· ⋯ ．．． n/a #n/a <na> n.a. n.a \\n "
    "#div/0! #value! #ref! #name? #num! #null! #n/a! #spill! #calc! #nv"
)
_SHORT = (
    "- . : / \\ ? * ** *** # _ − ー ／ ： ？ na (na) (..) n.d. n.d nd n/d n/c n/s s/d n.r. k.a. s.o. "
    "(x) (d) (s) (z) [x] [c] [z] [u] [low]"
)
_WORDS = "x × none missing unknown confidential suppressed 无 空 缺 缺失 暂无 无数据 不详 없음 なし нд"
_PHRASES = ("no data", "not available", "not applicable")


def _in_any_case(*marks: str) -> list[str]:
    return [form(mark) for mark in marks for form in (str.lower, str.upper, str.title, str.capitalize)]


# Nan is a province of Thailand, and NAN an airport.
_anywhere = [*_in_any_case(*_ANYWHERE.split()), "nan", "NaN", "null", "NULL"]
_signs = _anywhere + _in_any_case(*_SHORT.split())
MISSING_ANYWHERE, MISSING_SIGNS = pa.array(_anywhere), pa.array(_signs)
MISSING_AMONG_NUMBERS = pa.array([*_signs, "NAN", *_in_any_case(*_WORDS.split(), *_PHRASES)])
# A run of signs, as in *****, an accountant's $ - or Eurostat's : c; Stata's .a; an error in any language.
MISSING_FORMS = r"^(?:[$€£¥]? *[-–—_:.…*#]+(?: [a-z]{1,3}| €)?|\.[a-z]|#[^ ]+[!?])$"
# These could as well name a column, so only a column of numbers takes them for missing.
WITHHELD = ["s", "ns", "nc", "N", "F"]

# Eurostat's marks of quality: p for provisional, e for estimated, and so on. Several stand in
# alphabetical order, which tells them from `eur` and `usd`.
FLAG = r"^b?c?d?e?f?n?p?r?s?u?z?$"
# What follows a whole number that names a class or a place, as in 1st, 3A or 2级.
LABEL_SUFFIX = r"^(?:st|nd|rd|th|er|e|ème|[A-JLN-Z]|[级类等线档组区号型](?:城市)?|등급|구)$"
MULTIPLIERS = {
    "万亿": 12, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万": 4, "萬": 4, "억": 8, "만": 4,
    "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mn": 6, "bn": 9, "k": 3,
}  # fmt: skip
