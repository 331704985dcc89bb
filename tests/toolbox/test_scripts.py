"""Whole scripts of the kinds that people have, each from its data to its result."""

import re
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from bp_course import datasets, toolbox
from bp_course.toolbox import (
    configure,
    confusion,
    crossentropy,
    feedforwardnet,
    fitnet,
    getwb,
    gsubtract,
    ind2vec,
    mapminmax,
    minmax,
    mse,
    newff,
    patternnet,
    perform,
    plotconfusion,
    ploterrhist,
    plotregression,
    plotroc,
    postreg,
    rng,
    setwb,
    sim,
    train,
    vec2ind,
    view,
)

PENGUINS = datasets.table("penguins").dropna()
SIZES, SPECIES = PENGUINS.select_dtypes("number").iloc[:, :4].to_numpy().T, PENGUINS["species"].factorize()[0] + 1
P = np.random.default_rng(0).uniform(-5, 5, (2, 200))
T = 100 + np.sum(P**2, axis=0)


@pytest.fixture(autouse=True)
def seeded():
    rng("default")


def test_regression_with_scaling_by_hand():
    pn, p_settings = mapminmax(P[:, :170], 0, 1)
    tn, t_settings = mapminmax(T[:170], 0, 1)
    net = newff(pn, tn, [5, 5])
    net.trainparam.epochs, net.trainparam.lr, net.trainparam.goal = 60, 0.1, 1e-5
    net, _ = train(net, pn, tn)
    forecast = mapminmax("reverse", sim(net, mapminmax("apply", P[:, 170:], p_settings)), t_settings)
    slope, _, correlation = postreg(forecast, T[170:])
    assert (slope, correlation) == pytest.approx((1, 1), abs=0.02)


@pytest.mark.parametrize(("make", "x", "t"), [(fitnet, P, T), (patternnet, SIZES, ind2vec(SPECIES))])
def test_a_script_from_matlabs_wizard(make, x, t, capsys):
    net = make(6)
    net.input.processFcns = net.output.processFcns = ["removeconstantrows", "mapminmax"]
    net.divideFcn, net.divideMode, net.plotFcns = "dividerand", "sample", ["plotperform", "ploterrhist"]
    net.divideParam.trainRatio, net.divideParam.valRatio, net.divideParam.testRatio = 60 / 100, 20 / 100, 20 / 100
    net.trainParam.epochs = 40
    net, tr = train(net, x, t)
    y = net(x)
    scores = [perform(net, t * mask[0], y) for mask in (tr.trainMask, tr.valMask, tr.testMask)]
    assert scores == pytest.approx([tr.best_perf, tr.best_vperf, tr.best_tperf])
    assert mse(gsubtract(t, y)) < 0.05 * np.var(t)
    view(net)
    assert f"{len(x)} in → 6 tansig" in capsys.readouterr().out


def test_classification_by_patternnet():
    t = ind2vec(SPECIES)
    net, tr = train(patternnet(), SIZES, t)
    y = net(SIZES[:, tr.testInd])
    share_wrong, counts = confusion(t[:, tr.testInd], y)
    assert share_wrong == np.mean(vec2ind(y) != SPECIES[tr.testInd]) < 0.06 and counts.sum() == len(tr.testInd)
    assert (net.trainFcn, tr.best_tperf) == ("trainscg", pytest.approx(crossentropy(net, t[:, tr.testInd], y)))
    np.testing.assert_allclose(y.sum(axis=0), 1)


@pytest.mark.parametrize("rows", [[SPECIES == 2], [SPECIES == 2, SPECIES >= 2]], ids=["one row", "several labels"])
def test_yes_or_no_by_patternnet(rows):
    net = patternnet(4)
    if len(rows) > 1:
        net.layers[-1].transferFcn = "logsig"
    net, tr, y, e = train(net, SIZES, rows)
    assert np.mean(np.abs(e) > 0.5) < 0.03 and net.layers[-1].transferFcn == "logsig"
    t = rows * tr.trainMask[0]
    assert pytest.approx(perform(net, t, y)) == crossentropy(net, t, y) == crossentropy(t, y)
    assert tr.best_perf == pytest.approx(crossentropy(t, y) + (len(rows) > 1) * crossentropy(1 - t, 1 - y))
    assert ("training also counts" in str(tr)) == (len(rows) > 1)


@pytest.mark.parametrize(("hidden", "output"), [("logsig", "purelin"), ("poslin", "softmax"), ("tansig", "logsig")])
def test_classification_by_the_older_newff(hidden, output):
    pn, _ = mapminmax(SIZES)
    net = newff(minmax(pn), [8, 3], [hidden, output], "traingdx")
    net.trainParam.epochs = 300
    net, _ = train(net, pn, ind2vec(SPECIES))
    assert np.mean(vec2ind(sim(net, pn)) == SPECIES) > 0.97


def test_a_search_for_starting_weights():
    net = configure(feedforwardnet(4), P, T)
    population = np.random.default_rng(0).uniform(-1, 1, (30, net.numWeightElements))
    scores = [mse(T, setwb(net, member)(P)) for member in population]
    net = setwb(net, population[np.argmin(scores)])
    net.divideFcn, net.trainParam.epochs = "dividetrain", 20
    _, tr = train(net, P, T)
    assert tr.perf[0] == pytest.approx(min(scores)) and tr.best_perf < min(scores) / 20


def test_getwb_has_matlabs_order_and_setwb_leaves_its_argument_alone():
    start = newff([[0, 1], [0, 1]], [2, 1])
    net = setwb(start, range(9))
    assert [part.tolist() for part in (net.b[0], net.IW[0, 0], net.b[1], net.LW[1, 0])] == [
        [[0], [1]], [[2, 4], [3, 5]], [[6]], [[7, 8]],
    ]  # fmt: skip
    assert getwb(net).T.tolist() == [list(range(9))] != getwb(start).T.tolist()


def test_the_outputs_can_be_worked_out_from_gain_and_offset():
    net, _ = train(fitnet(3), P, T)
    into, out = net.input.processSettings[0], net.output.processSettings[0]
    scaled = net.LW[1, 0] @ np.tanh(net.IW[0, 0] @ ((P - into.xoffset) * into.gain + into.ymin) + net.b[0]) + net.b[1]
    np.testing.assert_allclose((scaled - out.ymin) / out.gain + out.xoffset, net(P))


def test_each_training_of_an_unconfigured_network_starts_afresh_and_copies_share_nothing():
    start = feedforwardnet(2)
    start.trainParam.epochs = 1
    first, second = (train(start, P, T)[0] for _ in range(2))
    assert not np.allclose(first(P), second(P)) and start.input.size == 0
    before, copy = first(P), toolbox.init(first)
    copy.input.processSettings[0].ymin, copy.output.processFcns = 0, []
    np.testing.assert_array_equal(first(P), before)


def test_the_plots_show_what_they_are_given():
    t, y = ind2vec([1, 1, 2, 2]), np.array([[0.9, 0.4, 0.4, 0.1], [0.1, 0.6, 0.6, 0.9]])
    (axes,) = plotconfusion(t, y, "Test").figure.axes
    assert ([text.get_text() for text in axes.texts], axes.get_title()) == (["1", "·", "1", "2"], "Test 75.0% right")
    assert plotroc(t, y).figure.axes[0].lines[0].get_xydata().tolist() == [[0, 0], [0, 0.5], [0.5, 1], [1, 1]]
    panels = plotregression(T, T + 1, "Train", T, 2 * T, "Validation", T, -T, "$").figure.axes
    assert [(axes.get_title(), axes.lines[0].get_ydata()[0]) for axes in panels[1:]] == [
        ("Validation", 2 * T[0]),
        ("$", -T[0]),
    ]
    bars = ploterrhist([0, 1], "Train", [1, 1], "Test", "bins", 2).figure.axes[0].containers
    assert [list(group.datavalues) for group in bars] == [[1, 1], [0, 2]]


def test_in_a_notebook_a_plot_shows_once_from_any_line(monkeypatch):
    shell = InteractiveShell.instance()
    monkeypatch.setattr(shell, "kernel", None, raising=False)
    cells = ["import bp_course.toolbox as tb; kept = tb.ploterrhist([1, 2]); m, b, r = tb.postreg([1, 2], [1, 3])"]
    try:
        with capture_output() as shown:
            for cell in [*cells, "tb.ploterrhist([1, 2])", "kept"]:
                shell.run_cell(cell, store_history=True).raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert [output.data["text/plain"][:9] for output in shown.outputs] == ["A histogr", "The outpu", *["A histogr"] * 2]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: sim(fitnet(), P), "configure"),
        (lambda: getwb(fitnet()), "configure"),
        (lambda: fitnet().IW.__setitem__(0, np.ones((10, 2))), "configure"),
        (lambda: setwb(newff(P, T, 2), range(5)), "of 9 weights"),
        (lambda: train(fitnet(), P.T, T), "give P.T, T"),
        (lambda: train(patternnet(), SIZES, SPECIES), "ind2vec"),
        (lambda: train(patternnet(), SIZES, [SPECIES > 0, SPECIES > 1]), '"logsig"'),
        (lambda: train(newff(P, T > 120, 2, BTF="trainscg", PF="crossentropy"), P, T > 120), "needs probabilities"),
        (lambda: train(newff(P, T, 2), P, T)[1].gradient, "tr has no field 'gradient'"),
        (lambda: plotregression(T, T, "Train", T), "in groups"),
        (lambda: toolbox.narnet, r"does not provide 'narnet'.*forecast\(.*horizon"),
        (lambda: exec("from bp_course.toolbox import narxnet"), r"forecast\(.*horizon"),
        (lambda: exec("from bp_course.toolbox import selforgmap"), "does not provide 'selforgmap'.*'patternnet'"),
        (lambda: exec("from bp_course.toolbox import trainlm"), 'net.trainFcn = "trainlm"'),
    ],
)
def test_each_mistake_is_named(mistake, message):
    with pytest.raises((ValueError, TypeError, AttributeError, ImportError), match=message):
        mistake()


def test_the_manual_lists_what_is_provided_and_what_is_not():
    manual = (Path(__file__).parents[2] / "docs" / "matlab.md").read_text(encoding="utf-8")
    provided, missing = manual.split("## Not provided")
    assert [name for name in toolbox.__all__ if not re.search(rf"\b{name}\b", provided)] == ["Net", "TrainingRecord"]
    names = re.findall(r"`(\w+)`", missing)
    names += ["elmannet", "preparets", "traincgb", "trainbpx", "trainr", "newpnn", "newlin", "radbas", "sae", "rands"]
    names += ["getx", "processParams", "prepca", "nntraintool", "plotfit", "roc", "gensim", "iris_dataset"]
    assert not any(hasattr(toolbox, name) for name in names)
    for name in names:
        with pytest.raises(AttributeError) as refusal:
            getattr(toolbox, name)
        assert "Choose from" not in str(refusal.value), "it has no advice of its own"
