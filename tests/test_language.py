"""Choosing a language."""

import pytest

import bp_course
from bp_course.language import _, current_language, listed, sentences, using_language


@pytest.mark.parametrize("spelling", ["zh", "ZH", "zh-CN", "zh_cn", " zh "])
def test_chinese_can_be_chosen_and_left(spelling):
    bp_course.set_language(spelling)
    assert (current_language(), _("epoch") != "epoch", listed("ab")) == ("zh", True, "a、b")
    bp_course.set_language("en")
    assert (current_language(), _("epoch"), listed("ab")) == ("en", "epoch", "a, b")


@pytest.mark.parametrize("unknown", ["zh_TW", "Chinese", "", None, "../zh"])
def test_an_unknown_language_is_refused_and_changes_nothing(unknown):
    with pytest.raises(ValueError, match="It is in: en, .*zh"):
        bp_course.set_language(unknown)
    assert current_language() == "en"


def test_a_text_with_no_translation_stays_as_it_is():
    with using_language("zh"):
        assert (_("no such message"), _("")) == ("no such message", "")
    assert current_language() == "en"


def test_sentences_are_spaced_as_their_script_is():
    assert sentences("One.", "", "Two.") == "One. Two."
    assert sentences("第一句。", "第二句。") == "第一句。第二句。"
