import io

import matplotlib as mpl
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from bp_course.figures import FONTS, fonts, panels, picture

# Matplotlib warns of a missing character in plain text, and logs one beside mathematics.
pytestmark = pytest.mark.filterwarnings("error")


@picture
def labelled(text, **look):
    figure, axes = panels(size=(6, 2))
    axes.plot([0, 1], label=text)
    axes.set_title(text, **look)
    axes.set_xticks([0], [text])
    axes.legend()
    return figure, text


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("气温（℃），面积 ㎡，㎏，臺灣，かなカナ", {}),
        ("隐含神经元 $a_1$", {}),
        (r"误差 $E_\text{训练}$", {"weight": "bold"}),
        ("粗斜体", {"weight": "bold", "style": "italic"}),
    ],
)
def test_chinese_is_drawn_and_saved_with_no_system_font(text, look, no_system_fonts, caplog):
    figure = labelled(text, **look).figure
    saved = {kind: io.BytesIO() for kind in ("png", "pdf", "svg")}
    for kind, file in saved.items():
        figure.savefig(file, format=kind)
    assert b"BPCourseHan" in saved["pdf"].getvalue() and b"BPCourseHan" in saved["svg"].getvalue()
    assert not caplog.records


def test_characters_beside_mathematics_are_told_apart(no_system_fonts):
    assert labelled("甲 $a$").png != labelled("乙 $a$").png


def test_the_font_has_every_character_of_gbk(no_system_fonts):
    gbk = "".join(character for character in map(chr, range(0x20, 0x10000)) if character.encode("gbk", "ignore"))
    assert not fonts._families_for(gbk.replace("\x7f", ""))[1]


def test_a_students_own_figure_can_use_the_fonts(no_system_fonts, caplog):
    with mpl.rc_context():
        mpl.rc("font", family=FONTS)
        figure = Figure()
        figure.subplots().set(xlabel="轮数", ylabel="误差 $E$")
    figure.savefig(io.BytesIO())
    assert not caplog.records


def test_another_script_takes_an_installed_font_or_is_marked(no_system_fonts, caplog):
    label = fonts.users_label("人 ⌓ 한")  # STIX comes with Matplotlib, and has the second character
    assert label["text"] == "人 ⌓ □" and label["family"][:2] == FONTS
    assert font_manager.findfont(label["family"][2]).startswith(mpl.get_data_path())
    figure = Figure()
    figure.suptitle("").set(**label)
    figure.savefig(io.BytesIO())
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "shown"),
    [("abcdefgh", "abcdefgh"), ("abcdefghi", "abcdefg…"), ("一二三四", "一二三四"), ("一二三四五", "一二三…")],
)
def test_a_long_name_is_cut_by_its_width(name, shown):
    assert fonts.users_label(name, longest=8)["text"] == shown
