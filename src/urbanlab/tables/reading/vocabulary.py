"""The words and signs by which statistical tables mark what is not data."""

import re

_SIGNS = "-- --- ---- —— – — ― － －－ .. ... .... … …… ·· ··· ⋯ ．．． n/a #n/a <na> n.a. n.a nan null \\n"
_SPREADSHEET_ERRORS = "#div/0! #value! #ref! #name? #num! #null! #n/a! #spill! #calc! #nv"
_SHORT_SIGNS = (
    "- . : / \\ ? * ** *** # _ − ー ／ ： ？ na (na) n.d. n.d nd n/d n.r. k.a. s.o. (x) [x] [c] [z] (d) (s)"
)
_WORDS = "x × none missing 无 空 缺 缺失 暂无 无数据 없음 なし"


def _in_any_case(marks: str, *phrases: str) -> frozenset[str]:
    forms = (str.lower, str.upper, str.title, str.capitalize)
    return frozenset(form(mark) for mark in (*marks.split(), *phrases) for form in forms)


# Nan is a province of Thailand.
MISSING_ANYWHERE = _in_any_case(f"{_SIGNS} {_SPREADSHEET_ERRORS}") - {"Nan", "Null"} | {"NaN"}
MISSING_SIGNS = MISSING_ANYWHERE | _in_any_case(_SHORT_SIGNS)
MISSING_AMONG_NUMBERS = MISSING_SIGNS | _in_any_case(_WORDS, "no data", "not available")

# What follows a number that names a class or a place, as in 1st, 3A or 2级.
LABEL_SUFFIX = r"^(?:st|nd|rd|th|er|e|ème|[A-Z]|[级类等线档组区号型](?:城市)?|등급|구)$"
MULTIPLIERS = {
    "万亿": 12, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万": 4, "萬": 4, "억": 8, "만": 4,
    "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mn": 6, "bn": 9, "k": 3,
}  # fmt: skip

_YEAR = r"(?:1[89]|2[01])\d\d"
_YEAR_CELL = re.compile(
    rf"(?:year|fy)?\s*({_YEAR}(?:\s*[-–/]\s*(?:{_YEAR}|\d\d))?)(?:\.0)?\s*[年년]?[度末]?\*?", re.I
)
NAME_WITH_YEAR = re.compile(rf"(\D*)({_YEAR})(\D*)")
YEAR_NAMES = ("year", "年份", "年度", "年", "연도")

TITLE = re.compile(
    r"#\s|(?:table|tableau|tabelle|tabla|表|표)\s*[A-Z]?\d"
    r"|[(（]?(?:units?|单位|単位|단위)\s*[:：]|[^:：]+[:：]$",
    re.I,
)
FOOTNOTE = (
    r"(?i)^(?:(?:foot)?notes?|(?:data )?sources?|quelle|fuente|fonte|n\.?b\.?|注\s*释?|备注|说明"
    r"|(?:数据|资料)?来源|資料|出典|자료|출처|주)\s*\d*\s*[:：]"
)
REMARK = re.compile(
    r"[*†‡#※©`①-⑳¹²³]|[(\[]?\w[)\]]|\d\d?[ .、]+\D|(?:notes?|sources?|end|注|备注|说明)$"
    r"|.*(?:[:：，。；]|[a-z]{4}\.$|本表|数据|计算|包括|不含|来源|(?: \S+){7})"
    r"|.*\b(?:is|are|was|were|for|from|data|figures|(?:in|ex)clud\w+|generated|exported|updated|provisional)\b",
    re.I,
)
COLUMN_NUMBER = re.compile(r"[(（\[]?(\d{1,4})[)）\]]?")
REGION = (
    r"(?i)^(?:(?:north|south|east|west|central)(?:[ -]?(?:east|west))?(?:ern)?(?: china)?"
    r"|.* (?:region|province)s?"
    r"|(?:[东西中南北]部|[东西]北|华[北东中南]|[西中]南)(?:地区)?|.*(?:省|自治区|直辖市)|.*[:：])$"
)
TOTAL = (
    r"(?i)^(?:(?:grand |national |sub[ -]?)?totals?(?: ?[(:].*)?|.* sub-?total"
    r"|all (?:cities|regions|counties|provinces)"
    r"|nationwide|national average|(?:ins)?gesamt|summe|totale|totaal|итого|всего"
    r"|.*[合总小總][ \x{3000}]*[计計](?: ?[(（:：].*)?"
    r"|全[ \x{3000}]*[国國省](?:平均)?|平均值?|[합총소] *계|계|전 *국)$"
)
# These may as well name a place or a class, so the row's numbers must bear them out.
MAYBE_TOTAL = r"(?i)^(?:total\b.*|.* total|sum|all|overall|national|(?:whole )?country)$"
MAYBE_MEAN = r"(?i)^(?:average|mean|avg\.?|overall)$"
_UNIT = re.compile(
    r"[(（\[].*[)）\]]|.*[%％‰$€£¥²³°℃㎡].*|\S{1,10}\s?/\s?\S{1,10}(?<!n/a)"
    r"|(?:.*\b)?(?:units?|yuan|rmb|cny|usd|eur|euros?|gbp|dollars?|persons?|people|households?|inhabitants"
    r"|thousands?|millions?|billions?|mn|bn|per ?cent|pct|index|ratio|count|number|years?|days?|tons?|tonnes?"
    r"|bales|hectares?|ha|[kcm]?m[23]?|met(?:er|re)s?|[kmµμ]?g|t|[kmg]wh?)(?:\b.*)?"
    r"|单位|[十百千万亿]*(?:美?元|人次?|户|个|吨|辆|张|所|家|件|岁|天|米|公[里顷斤]|[平立]方[千公]?[米里]|千瓦时?|명|원)",
    re.I,
)
# A rough value such as <1% or 5-10 m, where a unit has at most 100, 1000 or the 2 of km2.
_AMOUNT = re.compile(r"^[<>≤≥~≈]|\d ?[-–~] ?\d|(?<![\w=(])(?!10|000|20\d\d)\d")


def are_units(words: list[str]) -> bool:
    """Whether most of the words are units."""
    units = sum(len(word) < 40 and bool(_UNIT.fullmatch(word)) and not _AMOUNT.search(word) for word in words)
    return 2 * units > len(words)


def year_in(text: str | None) -> str | None:
    """The year, or span of years, that a cell names: 2019 for `2019年`."""
    found = _YEAR_CELL.fullmatch(text or "")
    return found[1] if found else None
