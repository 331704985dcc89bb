"""The fonts of figures: DejaVu Sans, then the Chinese font in `font/`, then for users' own words any that is installed.

Importing this module makes the Chinese font known to Matplotlib, in plain text and beside mathematics.
"""

from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from matplotlib import _mathtext, font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.mathtext import MathTextParser

USUAL_FONT, CHINESE_FONT = FONTS = ("DejaVu Sans", "BP Course Han")
CHINESE_FONT_FILE = str(Path(__file__).with_name("font") / "BPCourseHan-Regular.otf")
LONGEST = 36


class _MathFontsWithChinese(_mathtext.DejaVuSansFonts):
    """A string with any $mathematics$ is set wholly by mathtext, which has no public way to add a fallback font."""

    def _get_glyph(self, fontname: str, font_class: str, sym: str) -> tuple[FT2Font, int, bool]:
        if len(sym) == 1 and not self._get_font("rm").get_char_index(ord(sym)):
            chinese = font_manager.get_font(CHINESE_FONT_FILE)
            if chinese.get_char_index(ord(sym)):
                return chinese, ord(sym), False
        return super()._get_glyph(fontname, font_class, sym)


MathTextParser._font_type_mapping["dejavusans"] = _MathFontsWithChinese  # type: ignore[attr-defined]
# The one face stands for bold too, or Matplotlib would log a warning for any bold text.
font_manager.fontManager.ttflist += [
    font_manager.FontEntry(fname=CHINESE_FONT_FILE, name=CHINESE_FONT, weight=weight, size="scalable")
    for weight in (400, 700)
]


def users_label(name: object, suffix: str = "", longest: int = LONGEST) -> dict[str, Any]:
    """Arguments for `Text.set` that show `name` as plain text, in any script. A character that no font has becomes □.

    A name wider than `longest` letters is cut short, and `suffix` is added after that.
    """
    text = " ".join(str(name).split())
    if width_in_letters(text) > longest:
        fitting = sum(width < longest for width in accumulate(map(width_in_letters, text)))
        text = f"{text[:fitting]}…"
    families, missing = _families_for(text)
    text = text.translate(dict.fromkeys(map(ord, missing), "□"))
    return {"text": text + suffix, "family": families, "parse_math": False}


def width_in_letters(text: str) -> int:
    """The length of `text`, in which a wide character, such as a Chinese one, counts as two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


@lru_cache
def _families_for(text: str) -> tuple[tuple[str, ...], str]:
    """The font families to draw `text` in, and the characters that none of them has."""
    families, missing = [*FONTS], _missing_from(USUAL_FONT, _missing_from(CHINESE_FONT, text))
    # Matplotlib's Last Resort font has every character, as a box. A family with no regular face would log a warning.
    installed = {
        font.name
        for font in font_manager.fontManager.ttflist
        if (font.weight, font.style, font.stretch) == (400, "normal", "normal") and "Resort" not in font.name
    }
    for family in sorted(installed, key=lambda name: ("Sans" not in name, name)):
        if missing and (still_missing := _missing_from(family, missing)) != missing:
            families, missing = [*families, family], still_missing
    return tuple(families), missing


def _missing_from(family: str, text: str) -> str:
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
    return "".join(character for character in text if not font.get_char_index(ord(character)))
