"""What is a passage, and what its translation must keep."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bp_course.translating.agreement import disagreements
from bp_course.translating.passages import COMMENT, STRING, translate_code, translate_prose

ENGLISH = r"Run `train` for 1,000 epochs at $\eta = 0.5$, as [lesson 04](04_xor.ipynb) does. **E** falls by 12%."
CHINESE = r"像[第 04 课](04_xor.ipynb)那样，取 $\eta=0.5$，用 `train` 训练 1000 轮，**E** 下降 12%。"


def test_a_free_translation_agrees():
    assert disagreements(ENGLISH, CHINESE, None, "zh") == []


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("1000", "100", "numbers"),
        ("12%", "12", "numbers"),
        ("12%", "−12%", "numbers"),
        ("0.5", "0.05", "formulas"),
        (r"\eta", r"\alpha", "formulas"),
        ("04_xor", "04_and", "links"),
        ("`train`", "`训练`", "names in code"),
        ("轮", "{轮}", "placeholders"),
        ("像", "# 像", "headings"),
        ("轮，", "轮 | ", "table cells"),
        ("**E** ", "**E：**它", "stars"),
    ],
)
def test_each_difference_is_named(old, new, named):
    (fault,) = disagreements(ENGLISH, CHINESE.replace(old, new), None, "zh")
    assert named in fault


@pytest.mark.parametrize(
    ("english", "translation", "context", "agrees"),
    [
        ("Try {rate:.3g}.", "试试 {rate:.3g}。", None, True),
        ("Try {rate:.3g}.", "试试 {rate:.1g}。", None, False),
        ("10,000 tonnes", "万吨", None, True),
        ("1,000 tonnes", "万吨", None, False),
        ("Try {rate}.", "试试 {学习率}。", None, False),
        (r"$$E = 0 \text{ at 2 points}.$$", r"$$E = 0 \text{（在 2 个点上）}$$", None, True),
        (r"$$E = 0 \text{ at 2 points}$$", r"$$E = 0 \text{（在 3 个点上）}$$", None, False),
        ("Type `python3 start.py`.", "输入 `python3 start.py --language zh`。", None, True),
        ("<details><summary>Answers</summary>", "<summary>答案</summary>", None, False),
        ('f"{name:>12}: loss {E:8.4f}"', 'f"{name:>6}：损失 {E:.4f}"', STRING, True),
        ('f"loss {E:.4f}"', '"损失 {E:.4f}"', STRING, False),
        ('"loss"', "“损失”", STRING, False),
        ('"loss"', '"损失" + x', STRING, False),
        ("the loss", "损\n失", COMMENT, False),
    ],
)
def test_what_may_change(english, translation, context, agrees):
    assert (disagreements(english, translation, context, "zh") == []) == agrees


def test_a_sentence_may_not_stay_in_english():
    sentence = "The hidden layer moves the samples until one straight line can separate them all."
    assert disagreements(sentence, sentence, None, "zh") == ["It is still in English."]


def passages(translate_all, text):
    found = []
    assert translate_all(text, lambda passage, context: found.append((passage, context)) or passage) == text
    return found


def test_prose_is_cut_into_paragraphs_rows_and_comments():
    text = (
        "## Title\n\nOne\nparagraph.\n\n$$\n\\sum w\n$$\n\n| Name | $x$ |\n|---|---|\n| `code` | 1 |\n| two | 2 |\n\n"
        "Type:\n```sh\nls\n\npwd  # the folder\n```\n\n</details>\n"
    )
    prose = ["## Title", "One\nparagraph.", "| Name | $x$ |", "| two | 2 |", "Type:"]
    assert passages(translate_prose, text) == [*((passage, None) for passage in prose), ("the folder", COMMENT)]


def test_code_offers_its_strings_and_comments_but_no_exercise_name():
    source = 'η = {"δ is": f"{x} of {y}", "w": "#0072B2"}  # two names\nprint("a # in text")\ncheck("xor", η)'
    strings = [('"δ is"', STRING), ('f"{x} of {y}"', STRING), ("two names", COMMENT), ('"a # in text"', STRING)]
    assert passages(translate_code, source) == strings


@given(st.text("ab δ$`|#\n-", max_size=60))
def test_prose_that_is_its_own_translation_is_unchanged_and_agrees(text):
    for passage, context in passages(translate_prose, text):
        assert disagreements(passage, passage, context, "zh") == []


@given(st.lists(st.text("ab 学#'\"\\\n", max_size=8), max_size=4))
def test_translating_code_replaces_its_strings_and_nothing_else(texts):
    source = "学 = [" + ",  # an item\n".join(repr("ab" + text) for text in texts) + "]"
    namespace = {}
    exec(translate_code(source, lambda passage, context: passage.replace("a", "甲")), namespace)
    assert namespace["学"] == [("ab" + text).replace("a", "甲") for text in texts]
