"""The language of messages, labels and hints. The translations are gettext catalogues, in `locales/`."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
LOCALES = Path(__file__).with_name("locales")
# The words of a comment in Python or in a shell. In MATLAB the sign is %.
_COMMENT = r"(?:^|(?<=\s))({sign} )(.*[A-Za-z]{{2}}.*)$"

_language, _translations = ENGLISH, NullTranslations()


def languages() -> list[str]:
    """The code of English, and of each language that has catalogues."""
    return [ENGLISH, *sorted(folder.parent.name for folder in LOCALES.glob("*/messages"))]


def language_code(language: str) -> str:
    """The course's code for `language`, which may be in any letter case or name its region: zh for zh-CN."""
    wanted = str(language).strip().replace("-", "_").casefold()
    for code in languages():
        if wanted == code.casefold() or wanted == locale_of(code).casefold():
            return code
    raise ValueError(
        _("The course is not in the language {language!r}. It is in: {languages}.").format(
            language=language, languages=listed(languages())
        )
    )


def locale_of(code: str) -> str:
    """The language `code` with its usual region, as JupyterLab and Sphinx name it: zh_CN for zh."""
    from babel.core import get_global, parse_locale

    name, region, *_rest = parse_locale(get_global("likely_subtags").get(code, code))
    return f"{name}_{region}" if region else name


def in_language(path: str, language: str) -> str:
    """The path in the repository of the English file `path`, translated into `language`.

    >>> in_language("notebooks/04_xor.ipynb", "zh"), in_language("README.md", "zh")
    ('notebooks/zh/04_xor.ipynb', 'README.zh.md')
    """
    if language == ENGLISH:
        return path
    folder, _slash, name = path.rpartition("/")
    return f"{folder}/{language}/{name}" if folder else name.replace(".", f".{language}.", 1)


def set_language(language: str) -> None:
    """Chooses the `language`, "en" or "zh", of the labs, figures, hints, reports and errors made from now on."""
    global _language, _translations
    _language = language_code(language)
    _translations = _load(_language)


def current_language() -> str:
    """The code of the language in use."""
    return _language


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Uses `language` until the end of a `with` block."""
    before = _language
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


@cache
def _load(code: str) -> NullTranslations:
    """Compiled here, so that no compiled copy of a catalogue can be out of date."""
    if code == ENGLISH:
        return NullTranslations()
    from babel.messages import Catalog, mofile, pofile

    merged, compiled = Catalog(locale_of(code)), io.BytesIO()
    for path in sorted((LOCALES / code / "messages").rglob("*.po")):
        for message in pofile.read_po(io.BytesIO(path.read_bytes())):
            if message.id and message.string:
                merged[message.id] = message
    mofile.write_mo(compiled, merged)
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def _(message: str) -> str:
    """The English `message` in the language in use. Fill its {placeholders} afterwards, with `format`."""
    return message and _translations.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The message `singular` or `plural`, whichever suits `count`, in the language in use."""
    return _translations.ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """The English `message` in the language in use, in the sense that `context` names."""
    return _translations.pgettext(context, message)


def N_(message: str) -> str:
    """Marks a `message` in a constant for translation. Pass it through `_` where it is shown."""
    return message


def listed(items: Iterable[object]) -> str:
    """The `items`, with the language's comma between them."""
    return pgettext("between the items of a list", ", ").join(map(str, items))


def significant(number: float, digits: int) -> float:
    """The `number`, rounded to so many significant `digits`."""
    return float(f"{number:.{digits}g}")


def written(number: float, digits: int = 6) -> str:
    """The `number` to so many significant `digits`, with no exponent if it is large: 1,260,580, not 1.26058e+06."""
    text = f"{number:.{digits}g}"
    return f"{float(text):,.0f}" if "e+" in text and abs(number) < 1e15 else text


def with_minus(number: float, form: str) -> str:
    """The `number` in the format `form`, such as ".3g", with a true minus sign and no sign on zero."""
    return format(number, f"z{form}").replace("-", "−")


def sentences(*parts: str) -> str:
    """The `parts` that are not empty, in one paragraph. No space follows a full-width stop, which includes its own."""
    joined = ""
    for part in filter(None, parts):
        joined += " " + part if joined and unicodedata.east_asian_width(joined[-1]) not in "WF" else part
    return joined


def translate_comments(source: str, translate: Callable[[str], str] = _, sign: str = "#") -> str:
    """The code `source`, with the words of each comment passed through `translate`. Comments begin with `sign`."""
    return re.sub(_COMMENT.format(sign=sign), lambda found: found[1] + translate(found[2]), source, flags=re.MULTILINE)
