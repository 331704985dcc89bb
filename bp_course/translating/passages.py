"""Finds the passages of prose and of code that are translated, and puts their translations in their places."""

import ast
import re
from collections.abc import Callable, Iterator

from bp_course.language import translate_comments
from bp_course.markdown_links import FENCE

# Given a passage and its context, which is None for prose.
Translate = Callable[[str, str | None], str]
COMMENT, STRING = "comment in code", "string in code"

CODE = re.compile(r"`[^`]+`")
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
WORDS_IN_FORMULA = re.compile(r"\\text\{([^{}]*)\}")
LINK = re.compile(r"\]\([^)\s]+\)|https?://[!-~]*[\w/]", re.ASCII)
TAG = re.compile(r"</?[a-z]+>")
PLACEHOLDER = re.compile(r"\{[^{}]*\}|[{}]")
_WORD = re.compile(r"[A-Za-z]{2}")
_PASSAGE = re.compile(
    rf"(?P<fence>(?s:{FENCE}))|(?P<row>^\|.*)|(?P<paragraph>\S.*(?:\n(?! *```|\|).*\S.*)*)", re.MULTILINE
)


def translate_prose(markdown: str, translate: Translate) -> str:
    """`markdown` with each paragraph, table row and comment in a listing passed through `translate`."""

    def translated(found: re.Match[str]) -> str:
        if found["fence"]:
            return _translate_comments(found[0], translate)
        return translate(found[0], None) if _has_words(found[0]) else found[0]

    return _PASSAGE.sub(translated, markdown)


def translate_code(source: str, translate: Translate) -> str:
    """The Python `source` with each comment, and each string that holds a word, passed through `translate`."""
    code = source.encode()  # the parser counts bytes
    line_starts = [0, *(newline.end() for newline in re.finditer(b"\n", code))]
    pieces, done = [], 0
    for string in sorted(_strings(ast.parse(source)), key=lambda node: (node.lineno, node.col_offset)):
        assert string.end_lineno and string.end_col_offset
        start = line_starts[string.lineno - 1] + string.col_offset
        end = line_starts[string.end_lineno - 1] + string.end_col_offset
        pieces += [
            _translate_comments(code[done:start].decode(), translate),
            translate(code[start:end].decode(), STRING),
        ]
        done = end
    return "".join([*pieces, _translate_comments(code[done:].decode(), translate)])


def _translate_comments(source: str, translate: Translate) -> str:
    return translate_comments(source, lambda words: translate(words, COMMENT))


def _has_words(prose: str) -> bool:
    prose = FORMULA.sub(lambda formula: " ".join(WORDS_IN_FORMULA.findall(formula[0])), CODE.sub("", prose))
    return bool(_WORD.search(TAG.sub("", LINK.sub("", prose))))


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    """The whole strings under `node` that hold a word. The names of exercises are left out."""
    if isinstance(node, ast.Constant | ast.JoinedStr):
        texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
        if any(isinstance(text, str) and _WORD.search(text) for text in texts):
            yield node
    elif not (isinstance(node, ast.Call) and ast.unparse(node.func) in ("check", "hint", "answer")):
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)
