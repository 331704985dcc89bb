"""A MATLAB script's journey, with its usual slips, after `set_language("zh")`."""

import re

import numpy as np
import pytest

from bp_course import set_language, toolbox
from bp_course.toolbox import load, mapminmax, minmax, newff, plotperform, save, sim, train

P = np.random.default_rng(0).uniform(-2, 2, (2, 40))
T = np.sum(P**2, axis=0, keepdims=True)


def assert_chinese(text):
    """Names from code remain, but never three English words in a row."""
    for line in text.splitlines():
        assert re.search("[一-鿿]", line) and not re.search("[a-z]{2,} [a-z]{2,} [a-z]{2,}", line), line


def script(path):
    net = newff(P, T, 4, seed=0)
    net.trainParam.epochs, net.trainParam.show, net.trainParam.lr = 4, 2, 0.1
    net, tr = train(net, P, T)
    print(net)
    save(path, net)
    return tr


def test_a_script_is_reported_in_chinese_and_gives_the_same_results(tmp_path, capsys):
    english = script(tmp_path / "en.json")
    lines = capsys.readouterr().out.count("\n")
    set_language("zh")
    chinese = script(tmp_path / "zh.json")
    printed = capsys.readouterr().out
    assert_chinese(printed)
    assert printed.count("\n") == lines
    assert "trainlm，第 4 轮：已达到最大轮数。" in printed and "trainlm 不使用 lr。" in printed
    assert chinese.stop == english.stop == "Maximum epoch reached."
    assert (tmp_path / "zh.json").read_bytes() == (tmp_path / "en.json").read_bytes()
    assert sim(load(tmp_path / "zh.json"), P).shape == T.shape
    assert plotperform(english).figure.axes[0].get_title() == "trainlm：已达到最大轮数。"


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda net: train(net, P.T, T.T), "请传入 P.T, T.T"),
        (lambda net: train(net, P, T), "mapminmax(T, -1, 1)"),
        (lambda net: sim(net, mapminmax(P)), "pn, ps = mapminmax(p)"),
        (lambda net: sim(train(net, P, T / 10), P), "net, tr = train(net, P, T)"),
        (lambda net: setattr(net.trainParam, "epoch", 5), "你是否想写“epochs”？"),
        (lambda net: setattr(net, "trainFcn", "trainbfg"), "不支持训练函数“trainbfg”。最接近的"),
        (lambda net: net.IW[1, 1], "索引从 0 开始"),
        (lambda net: toolbox.narnet, "bp_course.forecast"),
    ],
)
def test_a_slip_is_explained_in_chinese(slip, advice):
    net = newff(minmax(P), [3, 1], seed=0)
    net.trainParam.epochs = 1
    set_language("zh")
    with pytest.raises((AttributeError, IndexError, TypeError, ValueError), match=re.escape(advice)) as refusal:
        slip(net)
    assert_chinese(str(refusal.value))
