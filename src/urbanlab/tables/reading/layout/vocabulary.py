"""The words and signs by which statistical tables mark what is not data."""

import re

_YEAR = r"(?:1[89]|2[01])\d\d"
_YEAR_CELL = re.compile(
    rf"(?:year|fy)?\s*({_YEAR}(?:\s*[-–/]\s*(?:{_YEAR}|\d\d))?)(?:\.0)?\s*[年년]?[度末]?"
    r"(?: ?(?:[*¹²³]|\(?[a-gpr1-9]\)|[efpr]))?",
    re.I,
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
# What can stand alone between the rows of a table that runs over several pages.
ASIDE = r"(?i)^[*†‡※].* .|续表|\bcontinued\b|\bcont['’]d\b"
REMARK = re.compile(
    r"[*†‡#※©`①-⑳¹²³]|[_=-]{3}|[(\[]?\w[)\]]|1[ .、]+\D|(?:notes?|sources?|(?-i:END)|注|备注|说明)$"
    r"|(?:notes?|sources?|quelle|источник) |page \d|n ?= ?\d|provisional$"
    r"|.*(?:[:：，。；]|[a-z]{4}\.$|本表|数据|计算|包括|不含|来源|(?: \S+){7})"
    r"|(?=\S+ ).*\b(?:is|are|was|were|for|from|end of|data|figures"
    r"|(?:in|ex)clud\w+|generated|exported|updated|provisional)\b",
    re.I,
)
COLUMN_NUMBER = re.compile(r"[(（\[]?(\d{1,4})[)）\]]?")
REGION = (
    r"(?i)^(?:(?:north|south|east|west|central)(?:[ -]?(?:east|west))?(?:ern)?(?: china)?"
    r"|.* (?:region|province)s?"
    r"|(?:[东西中南北]部|[东西]北|华[北东中南]|[西中]南)(?:地区)?|.*(?:省|自治区|直辖市)|.+[:：])$"
)
# Weaker signs of a heading, which count only if most of the headings have one.
GROUP = (
    r"(?i)\b(?:(?:north|south|east|west|central)(?:east|west)?(?:ern)?|upper|lower|inner|outer|\w*lands|inland"
    r"|interior|coast(?:al)?|delta|basin|urban|rural|large|small|region|zone|area|group|tier|cities|counties)\b"
    r"|[组組带圈部권]$|地[区方]|区域|片区|三角|城市群?$"
    r"|^(?:[河湖][北南]|[山江广陕]西|[山广]东|[海云]南|内蒙古|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|四川|贵州"
    r"|西藏|甘肃|青海|宁夏|新疆)$"
)
PLACE = r"[^城辖]市$|[县縣盟旗町村시군]$"
TOTAL = (
    r"(?i)^(?:(?:grand |national |sub[ -]?)?totals?(?: ?[(:].*)?|.* sub-?total"
    r"|totale? (?:na[ctz]ionale?|g[eé]n[eé]rale?|geral)"
    r"|all (?:cities|regions|counties|provinces|areas|districts)"
    r"|nationwide|national average|(?:ins)?gesamt|zusammen|summe|totale|totaal|ogółem|toplam|итого|всего"
    r"|.*[合总小總総][ \x{3000}]*[计計](?: ?[(（:：].*)?|[总總総][ \x{3000}]*[数數和]|計"
    r"|全[ \x{3000}]*[国國省市区县県](?:平均|計)?|平均值?|[합총소] *계|계|전 *국)$"
)
# These may as well name a place or a class, so the row's numbers must bear them out.
MAYBE_TOTAL = (
    r"(?i)^(?:total\b.*|.* total|sum|all|overall|nation(?:al)?|(?:whole )?country|world|ensemble|全体|전체"
    r"|gesamtsumme|totalt|i alt|yhteensä|razem|celkem|összesen|jumlah|tổng(?: số)?|共计|汇总|全部|[Σ∑])$"
)
MAYBE_MEAN = r"(?i)^(?:average|mean|avg\.?|overall)$"
STATISTIC = (
    r"(?i)^(?:average|mean|median|(?:min|max)(?:imum|\.)?|sd|st(?:andar)?d?\.? ?dev\w*\.?|std\.?"
    r"|最[大小]值|均值|中位数|标准差)$"
)
SCALE = re.compile(r"(?:'000|10?[ ,.]?000|100(?= ?[mb]))(?:[ ,.]?0)*(?: ?[^\d\s.,].*)?")
_LIKE_A_UNIT = re.compile(r"[(（\[].*[)）\]]|\S{1,10}\s?/\s?\S{1,10}(?<!n/a)", re.I)
_UNIT = re.compile(
    r".*[%％‰$€£¥²³°℃㎡].*"
    r"|(?:.*\b)?(?:units?|yuan|rmb|cny|usd|eur|euros?|gbp|dollars?|persons?|people|households?|inhabitants"
    r"|thousands?|millions?|billions?|mn|bn|per ?cent|pct|index|ratio|count|number|years?|days?|tons?|tonnes?"
    r"|(?:1[ ,.]?)?000s?|anzahl|prozent|personen|qkm|nombre|habitants|milliers"
    r"|bales|hectares?|ha|[kcm]?m[23]?|met(?:er|re)s?|[kmµμ]?g|t|[kmg]wh?)(?:\b.*)?"
    r"|单位|[(（]?[十百千万亿]*(?:美?元|人次?|户|个|吨|辆|张|所|家|件|岁|天|米|公[里顷斤]|[平立]方[千公]?[米里]|千瓦时?|명|원)"
    r"(?:/\w+)?[)）]?",
    re.I,
)
# A rough value such as <1% or 5-10 m, where a unit has at most 100, 1000 or the 2 of km2.
_AMOUNT = re.compile(r"^[<>≤≥~≈]|\d ?[-–~] ?\d|(?<![\w=(])(?!10|1[ ,.]000|000|20\d\d)\d")


def are_units(words: list[str], known: bool = False) -> bool:
    """Whether most of the words are units. Unless they must be `known`, brackets or a slash are enough."""
    units = sum(
        bool(_UNIT.fullmatch(word) or (not known and _LIKE_A_UNIT.fullmatch(word)))
        and not _AMOUNT.search(word)
        for word in words
        if len(word) < 40
    )
    return 2 * units > len(words)


def year_in(text: str | None) -> str | None:
    """The year, or span of years, that a cell names: 2019 for `2019年`."""
    found = _YEAR_CELL.fullmatch(text or "")
    return found[1] if found else None
