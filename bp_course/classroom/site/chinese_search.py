"""Search in Chinese, which has no spaces between its words.

The index holds each character, each pair of neighbours and each term of the glossary, so any part of a sentence can be
found. chinese_search.js cuts a query into the same pieces.
"""

import json
import re
from pathlib import Path

from sphinx.search import SearchLanguage

HAN = "[\u3400-\u9fff]"
SHORTEST = 3  # Sphinx's search does not require a shorter word to be on the page, so `stem` lengthens it


class ChineseSearch(SearchLanguage):
    """Sphinx's rules for indexing Chinese. `options["glossary"]` is a text in which the terms stand apart."""

    lang = "zh"
    language_name = "Chinese"
    js_stemmer_code = f'var Stemmer = function () {{ this.stemWord = (word) => word.padEnd({SHORTEST}, "_"); }};'

    def __init__(self, options: dict[str, str]) -> None:
        super().__init__(options)
        self.terms = sorted(set(re.findall(f"{HAN}{{2,}}", options["glossary"])), key=lambda term: (-len(term), term))
        script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        self.js_splitter_code = f"const HAN = /({HAN}+)/, GLOSSARY = {json.dumps(self.terms)};\n{script}"

    def split(self, input: str) -> list[str]:
        """The words to index for the text `input`."""
        words = super().split(re.sub(HAN, " ", input))
        for run in re.findall(f"{HAN}+", input):
            words += [*run, *(run[start : start + 2] for start in range(len(run) - 1))]
        return words + [term for term in self.terms if term in input]

    def stem(self, word: str) -> str:
        """`word` as the index holds it."""
        return word if word.isdigit() else word.ljust(SHORTEST, "_")
