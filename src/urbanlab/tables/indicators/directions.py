"""The ways in which people write that more, or less, is better."""

import re

from urbanlab.tables.reading.text import name_key

_WORDS = {
    "benefit": r"benefit|\+|\+?1(?:\.0)?|max(?:imi[sz]e|imum)?|pos(?:itive)?|high(?:er)?|more|up|↑"
    r"|正向?|效益|极大|越大越好|긍정",
    "cost": r"cost|[-−–—](?:1(?:\.0)?)?|min(?:imi[sz]e|imum)?|neg(?:ative)?|low(?:er)?|less|down|↓"
    r"|[负負逆反]向?|成本|极小|越小越好|부정",
}
DIRECTIONS = tuple(_WORDS)


def direction_of(text: str) -> str | None:
    """`benefit` or `cost`, for a word, a sign, or both as in `正向 (+)`. None for anything else."""
    bare = re.sub(r"[()\[\]']|isbetter|指标|型", "", name_key(text))
    return next((name for name, words in _WORDS.items() if re.fullmatch(f"(?:{words}){{1,2}}", bare)), None)
