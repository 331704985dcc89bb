"""The Chinese edition's wording, and its examples."""

import re
import runpy
import shlex

import numpy as np
import pytest

import bp_helpers as bp
from bp_course import toolbox, train
from bp_course.classroom.cli import main
from bp_course.language import LOCALES, set_language
from bp_course.translating.catalogues import read_catalogue
from bp_course.translating.documents import ROOT

# Each rejected term, with the course's own.
TERMS = {
    "反向传递": "反向传播",
    "留出(集|样本|比例|图像|的样本)|保留集|检验集": "测试集",
    "受困|困住": "停滞 or 陷入局部极小",
    "改变量": "更新量",
    "隐含层神经元|隐藏神经元|隐层": "隐含神经元",
    "单击": "点击",
    "九成": "90%",
}
CATALOGUES = sorted({f"{path.parent.name}/{path.stem}" for path in LOCALES.glob("zh/*/*.po")})


def listings(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", CATALOGUES)
def test_no_rejected_term_is_used(name):
    text = "\n".join(str(message.string) for message in read_catalogue("zh", name))
    assert {found[0]: ours for term, ours in TERMS.items() if (found := re.search(term, text))} == {}


@pytest.mark.parametrize("name", [name for name in CATALOGUES if name.startswith("messages/")])
def test_a_name_stands_in_chinese_quotation_marks(name):
    """A wrong argument's value keeps Python's, which tell "3" from 3."""
    texts = [str(message.string) for message in read_catalogue("zh", name)]
    assert [text for text in texts if re.search(r"\{(name|label|text|typed)!r\}", text)] == []


def test_a_large_number_is_written_in_full(capsys):
    set_language("zh")
    X, T = np.array([[0.0], [1.0], [2.0]]), np.array([[3.0], [20.0], [1260580.0]])
    with pytest.raises(ValueError, match="3 到 1,260,580"):
        train(bp.Network.random([1, 1], ["sigmoid"]), X, T)
    net = toolbox.newff(toolbox.minmax(X.T), [2, 1], ["tansig", "purelin"], "traingdx")
    net.trainParam.epochs = 1
    toolbox.train(net, X.T, T.T)
    said = capsys.readouterr().out
    assert "1,260,580" in said and "e+" not in said


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/zh/*.md")), ids=lambda page: page.name)
def test_each_example_that_stands_alone_chooses_chinese(page):
    for example in listings(page, "python"):
        if re.search(r"^(from|import) bp_course", example, re.MULTILINE):
            assert example.startswith('import bp_course\n\nbp_course.set_language("zh")\n')
    commands = re.findall(r"^(?:bp-course|python3 start.py)[^#\n]*", "".join(listings(page, "sh")), re.MULTILINE)
    assert [command for command in commands if command.count("--language zh") != 1] == []


def test_the_homework_examples_write_chinese_when_copied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/zh/homework.md"
    (tmp_path / "example.py").write_text(listings(page, "python")[0], encoding="utf-8")
    runpy.run_path("example.py")
    (tmp_path / "commands").mkdir()
    monkeypatch.chdir(tmp_path / "commands")
    (tmp_path / "commands/class.xlsx").write_text("张三\n李四\n", encoding="utf-8")
    for command in listings(page, "sh")[0].splitlines():
        set_language("en")
        assert main(shlex.split(command)[1:]) == 0
    written = list(tmp_path.rglob("*.html"))
    assert len(written) == 8 and all('lang="zh-CN"' in path.read_text(encoding="utf-8") for path in written)
