"""The figures' fonts, which are installed with the package, so that every machine draws the same."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import matplotlib as mpl
from matplotlib.ft2font import FT2Font, LoadFlags

LATIN = "DejaVu Sans"
LATIN_FILE = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf")
_HANGUL, _KANA = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]"), re.compile("[\u3040-\u30fa]")


def cjk_file() -> Path:
    """Noto Sans CJK. Its package holds nothing else that we need, so it is not imported."""
    spec = find_spec("noto_cjk_sans_otc")
    assert spec
    assert spec.origin
    return Path(spec.origin).with_name("NotoSansCJK-Regular.ttc")


def cjk_family(text: str) -> str:
    """The three languages draw some of the characters that they share differently."""
    return f"Noto Sans CJK {'KR' if _HANGUL.search(text) else 'JP' if _KANA.search(text) else 'SC'}"


def lacking(text: str, file: Path = LATIN_FILE) -> str:
    """The characters of `text` that a font does not have."""
    return "".join(sign for sign in text if sign.isprintable() and not _font(file).get_char_index(ord(sign)))


@cache
def advance(sign: str) -> float:
    """A character's width, in ems. Those of Chinese and Korean are square."""
    font = _font(LATIN_FILE)
    if not font.get_char_index(ord(sign)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(sign), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100


@cache
def _font(file: Path) -> FT2Font:
    return FT2Font(str(file))
