"""What a translation must keep from its English."""

import ast
import re
import unicodedata
from collections import Counter

from markdown_it import MarkdownIt

from .passages import CODE, COMMENT, FORMULA, LINK, PLACEHOLDER, STRING, TAG, WORDS_IN_FORMULA

# Digits that follow a letter are part of a name, such as L2.
NUMBER = re.compile(r"−?(?<![A-Za-z0-9])(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?(?:e-?[0-9]+)?%?")
LONGEST_KEPT = 8  # words. A name or a title may stay in English, but a sentence may not.
_MARKDOWN = MarkdownIt()


def disagreements(english: str, translation: str, context: str | None, language: str) -> list[str]:
    """The ways in which `translation`, into `language`, differs from `english`, a passage of the kind `context`."""
    # A command or an address may name the language.
    ours = _kept(english.replace(f" --language {language}", "").replace(f"/{language}/", "/"))
    theirs = _kept(translation.replace(f" --language {language}", "").replace(f"/{language}/", "/"))
    # Units such as 万吨 have a numeral where English has 10,000.
    numerals = Counter(f"{value:.0f}" for sign in translation if (value := unicodedata.numeric(sign, 0)) >= 1000)
    theirs["numbers"] += (ours["numbers"] - theirs["numbers"]) & numerals
    found = [
        f"The {kind} differ: the translation lacks {_shown(ours[kind] - theirs[kind])}, "
        f"and adds {_shown(theirs[kind] - ours[kind])}."
        for kind in ours
        if ours[kind] != theirs[kind]
    ]
    if context == STRING:
        if _kind_of_string(translation) is not _kind_of_string(english):
            found.append("It is not one Python string of the same kind, with its quotes.")
    elif context == COMMENT:
        if "\n" in translation:
            found.append("A comment must stay on one line.")
    else:
        if _layout(translation) != _layout(english):
            found.append("The headings, paragraphs, list items or table cells differ.")
        if _stray_stars(translation) > _stray_stars(english):
            found.append("A * would show, in place of emphasis. Put punctuation outside the stars.")
        if translation == english and len(re.findall(r"\b[a-z]{2,} ", _plain(english))) > LONGEST_KEPT:
            found.append("It is still in English.")
    return found


def numbers_in(text: str) -> Counter[str]:
    """The numbers that `text` writes in digits, without commas between thousands."""
    return Counter(number.replace(",", "") for number in NUMBER.findall(text))


def _kept(text: str) -> dict[str, Counter[str]]:
    """A formula or a name may be repeated where English has a pronoun, so only the numbers are counted."""
    kept = {}
    for kind, pattern in {
        "names in code": CODE,
        "formulas": FORMULA,
        "links": LINK,
        "placeholders": PLACEHOLDER,
    }.items():
        kept[kind] = Counter({_without_wording(found) for found in pattern.findall(text)})
        text = pattern.sub(" ", text)
    return {**kept, "HTML tags": Counter(TAG.findall(text)), "numbers": numbers_in(text)}


def _without_wording(kept: str) -> str:
    if kept.startswith("$"):
        # The words and the closing stop of a formula belong to the sentence.
        kept = WORDS_IN_FORMULA.sub(lambda words: "".join(sorted(numbers_in(words[1]).elements())), kept)
        return re.sub(r"\s+|[.,](?=\s*\$+$)", "", kept)
    if kept.startswith("{"):
        # So do the width of a column, Python's quotes, and words that an f-string chooses between.
        return re.sub(r":[<>^]?[0-9]*", ":", re.sub(r"'[^']*'", "''", kept.replace("!r", ""))).replace(":}", "}")
    return " ".join(kept.split())


def _shown(things: Counter[str]) -> str:
    return ", ".join(things.elements()) or "none"


def _kind_of_string(source: str) -> type | None:
    try:
        node = ast.parse(f"({source})", mode="eval").body
    except SyntaxError:
        return None
    return type(node.value) if isinstance(node, ast.Constant) else type(node)


def _plain(markdown: str) -> str:
    return FORMULA.sub("$x$", CODE.sub("`x`", markdown))


def _layout(markdown: str) -> tuple[list[str], int]:
    plain = _plain(markdown)
    return [block.tag for block in _MARKDOWN.parse(plain)], plain.count("|")


def _stray_stars(markdown: str) -> int:
    return _MARKDOWN.render(_plain(markdown)).count("*")
