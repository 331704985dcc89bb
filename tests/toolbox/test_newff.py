"""Both forms of newff, its starting weights, and what it refuses."""

import copy
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bp_course import datasets
from bp_course.toolbox import init, logsig, mapminmax, minmax, mse, newff, premnmx, rng, sim, tansig, train

P, T = (table.T for table in datasets.traffic())
PN, _, _, TN, _, _ = premnmx(P, T)


def older(*more):
    return newff(minmax(PN), [8, 2], ["tansig", "purelin"], *more)


def test_the_older_form_is_tansig_throughout_and_neither_scales_nor_splits():
    net = newff(minmax(P), [4, 3, 2], [], [])
    assert (net.trainFcn, net.learnFcn, net.performFcn) == ("trainlm", "learngdm", "mse")
    hidden = tansig(net.LW[1, 0] @ tansig(net.IW[0, 0] @ P + net.b[0]) + net.b[1])
    np.testing.assert_allclose(sim(net, P), tansig(net.LW[2, 1] @ hidden + net.b[2]))
    net.trainParam.epochs = 1
    assert list(train(net, P, TN)[1].trainInd) == list(range(20))
    assert "not scaled" in repr(net) and "none held out" in repr(net)


def test_the_newer_form_shows_enough_to_match_sim_by_hand():
    net, tr = train(newff(P, T, 8, seed=0), P, T)
    (inputs,), (outputs,) = net.inputs[0].processSettings, net.outputs[-1].processSettings
    scaled = net.LW[1, 0] @ tansig(net.IW[0, 0] @ mapminmax("apply", P, inputs) + net.b[0]) + net.b[1]
    np.testing.assert_allclose(net(P), mapminmax("reverse", scaled, outputs))

    parts = tr.trainInd, tr.valInd, tr.testInd
    assert [len(part) for part in parts] == [14, 3, 3] and sorted(np.concatenate(parts)) == list(range(20))
    by_hand = [mse((T - net(P))[:, part]) for part in parts]
    assert by_hand == pytest.approx([tr.best_perf, tr.best_vperf, tr.best_tperf])
    assert "[5126, 43462]" in repr(net) and "valRatio 0.15" in repr(net)
    assert f"testing: columns {', '.join(map(str, tr.testInd))}." in repr(tr) and "mapminmax" in repr(tr)
    assert list(train(init(net), P, T)[1].testInd) == list(tr.testInd)


def test_test_columns_have_no_effect_on_training():
    net = newff(P, T, 4, seed=1)
    trained, tr = train(net, P, T)
    spoilt = T.copy()
    spoilt[:, tr.testInd] *= 2
    assert np.array_equal(train(net, P, spoilt)[0].IW[0, 0], trained.IW[0, 0])


@pytest.mark.parametrize(
    ("divider", "settings", "expected"),
    [
        ("", {}, [range(20), [], []]),
        (None, {}, [range(20), [], []]),
        ("dividetrain", {}, [range(20), [], []]),
        ("dividerand", {"valRatio": 0, "testRatio": 0}, [range(20), [], []]),
        ("divideblock", {"trainRatio": 80, "valRatio": 20, "testRatio": 0}, [range(16), range(16, 20), []]),
        ("divideind", {"trainInd": range(5), "testInd": [19]}, [range(5), [], [19]]),
    ],
)
def test_divisions(divider, settings, expected):
    net = newff(P, T, [3, 3], [logsig, "satlins"], "traingd")
    net.divideFcn, net.trainParam.epochs = divider, 3
    for name, value in settings.items():
        setattr(net.divideParam, name, value)
    _, tr = train(net, P, T)
    assert [list(tr.trainInd), list(tr.valInd), list(tr.testInd)] == [list(part) for part in expected]
    assert [len(tr.vperf), len(tr.tperf)] == [4 * bool(part) for part in expected[1:]]


def test_lists_and_flat_rows():
    p, t = [[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]
    net = newff(minmax(p), [4, 1], ("tansig", "purelin"), BTF="trainlm", seed=0)
    net.trainParam.goal, net.trainParam.epochs = 1e-10, 1e3
    net, _ = train(net, p, t, VV=SimpleNamespace(P=p, T=t))
    np.testing.assert_allclose(sim(net, p), [t], atol=1e-4)
    assert sim(net, [0, 1]).shape == sim(net, [[0], [1]]).shape == (1, 1)
    assert sim(newff([1, 2, 3], [2, 4, 6], []), 2).shape == (1, 1)


def test_fields_can_be_assigned_and_changed_in_place():
    net = older()
    net.iw[0], net.b[0], net.b[1, 0] = np.ones((8, 3)), np.zeros(8), [[1], [2]]
    net.LW[1, 0][:] = 0
    net.LW[1, 0][0, 3] += 5
    net.layers[0].transferFcn = "satlin"
    assert sim(copy.deepcopy(net), [0.1, 0.1, 0.1]).ravel() == pytest.approx([2.5, 2])
    assert [layer.size for layer in net.layers] == [8, 2] and "net.b[1] =" in repr(net.b) and len(net.b) == 2
    net.trainParam.epochs = 5
    net.trainFcn = "traingdx"
    assert (net.trainParam.epochs, net.trainParam.mc) == (1000, 0.9) and "lr_inc: 1.05" in repr(net.trainParam)


def test_the_case_of_a_networks_field_does_not_matter():
    net = older()
    net.trainfcn, net.Iw[0, 0] = "traingd", np.ones((8, 3))
    net.trainparam.epochs, net.layers[0].transferfcn = 5, "logsig"
    assert (net.trainFcn, net.trainParam.epochs, net.layers[0].transferFcn) == ("traingd", 5, "logsig")
    assert net.IW[0, 0].all()


def test_the_other_ways_to_call_the_newer_form():
    assert newff(P, T).network.sizes == [3, 2]
    for ranges in (minmax(P), T), (minmax(P), minmax(T)):
        np.testing.assert_array_equal(newff(*ranges, 4, seed=0)(P), newff(P, T, 4, seed=0)(P))
    bare = newff(P, T, 4, [], [], [], [], [], [], "")
    np.testing.assert_allclose(bare(P), bare.network.predict(P.T).T)
    assert bare.divideFcn == ""
    net = newff(P, T, 4, [], "trainrp", "learngd", "sse", ["fixunknowns", "mapstd"], ["mapminmax"], "divideblock")
    assert (net.trainFcn, net.learnFcn, net.performFcn, net.divideFcn) == ("trainrp", "learngd", "sse", "divideblock")
    np.testing.assert_allclose(net.input.processSettings[1].xmean.ravel(), P.mean(axis=1))


@pytest.mark.parametrize("output", ["logsig", "satlin", "tansig", "purelin"])
def test_targets_are_scaled_into_the_range_of_the_output_layer(output):
    net = newff(P, T, 6, ["tansig", output], "trainrp", DDF="", seed=0)
    net.trainParam.epochs = 300
    assert train(net, P, T)[1].best_perf < 0.02 * T.var(axis=1).mean()


def test_seeds():
    rng(3)
    first, second = older(), older()
    rng(3)
    assert np.array_equal(older().IW[0, 0], first.IW[0, 0])
    assert not np.array_equal(first.IW[0, 0], second.IW[0, 0])
    assert not np.array_equal(init(first).IW[0, 0], first.IW[0, 0])
    assert np.array_equal(init(first, seed=1).IW[0, 0], init(second, seed=1).IW[0, 0])
    drawn = []
    for seed in ("default", 0, "shuffle"):
        rng(seed)
        drawn.append(older().IW[0, 0][0, 0])
    assert drawn[0] == drawn[1] != drawn[2]


@given(
    units=st.integers(1, 12),
    inputs=st.integers(1, 5),
    transfer=st.sampled_from([("tansig", -2, 2), ("logsig", -4, 4), ("satlin", 0, 1), ("satlins", -1, 1)]),
    seed=st.integers(0, 1000),
)
def test_nguyen_widrow(units, inputs, transfer, seed):
    name, low, high = transfer
    ranges = np.sort(np.random.default_rng(seed).uniform(-100, 100, (inputs, 2)))
    net = newff([[7, 7], *ranges], [units, 3, 2], [name, "tansig", "purelin"], seed=seed)
    assert not net.IW[0, 0][:, 0].any()
    # Undo both changes of range, which leaves rows of one length and evenly spaced biases.
    W, half = net.IW[0, 0][:, 1:], (high - low) / 2
    rows, b = W * np.ptp(ranges, axis=1) / 2 / half, (W @ ranges.mean(axis=1) + net.b[0].ravel() - low) / half - 1
    length = 0.7 * units ** (1 / inputs)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), length)
    np.testing.assert_allclose(b * np.sign(rows[:, 0]), length * np.linspace(-1, 1, units) * (units > 1), atol=1e-7)
    below = 0.5 if name in ("logsig", "satlin") else 1
    np.testing.assert_allclose(np.linalg.norm(net.LW[1, 0], axis=1) * below / 2, 0.7 * 3 ** (1 / units))
    assert np.abs(net.LW[2, 1]).max() <= 1


def test_constant_rows_give_finite_results():
    p, t = np.vstack([P, np.full(20, 5)]), np.vstack([T, np.full(20, 0.5)])
    net, _ = train(newff(p, t, 3, seed=0), p, t)
    np.testing.assert_allclose(sim(net, p)[2], 0.5, atol=0.1)
    assert np.isfinite(sim(newff([[1, 1]], [2, 1]), 1)).all()


def divided(**settings):
    net = older()
    net.divideFcn = "divideind" if "trainInd" in settings else "dividerand"
    for name, value in settings.items():
        setattr(net.divideParam, name, value)
    return net


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: setattr(older().trainParam, "epoch", 5), "no field 'epoch'. Did you mean 'epochs'"),
        (lambda: older().trainParams, "Did you mean 'trainParam'"),
        (lambda: setattr(older().divideParam, "valRatio", 0.2), "First set net.divideFcn"),
        (lambda: newff(P, T, 8, [], BTF="traingd", S=3), "each of S, TF, BTF.* once"),
        (lambda: older().trainParam.Goal, "Did you mean 'goal'"),
        (lambda: setattr(older(), "trainFn", "traingd"), "Did you mean 'trainFcn'"),
        (lambda: setattr(older().layers[0], "transferFn", "logsig"), "Did you mean 'transferFcn'"),
        (lambda: setattr(older(), "IW", np.ones((8, 3))), "Assign to its parts"),
        (lambda: older().layers.__setitem__(0, 5), "cannot be replaced"),
        (lambda: setattr(older().trainParam, "epochs", 2.5), "epochs must be a whole number"),
        (lambda: setattr(older().trainParam, "lr", -1), "lr must be a number of 0 or more"),
        (lambda: setattr(older().trainParam, "goal", [1, 2]), "one number"),
        (lambda: setattr(older().trainParam, "showWindow", "no"), "True or False"),
        (lambda: older("trainxyz"), "'trainxyz' is not a supported trainer.*'trainrp', 'trainscg', 'trainlm'"),
        (lambda: older("traincgf"), 'nearest trainer is "trainscg"'),
        (lambda: older("trainbfg"), 'nearest trainer is "trainlm"'),
        (lambda: newff(minmax(P), [8, 2], ["tansig", "purelin", "trainlm"]), '"trainlm" is a trainer.*after the list'),
        (lambda: newff(minmax(P), [8, 2], ["tansig", "traingdx"]), '"traingdx" is a trainer'),
        (lambda: newff(P, T, 8, "trainlm"), '"trainlm" is a trainer'),
        (lambda: newff(minmax(P), [8, 2], "tansig", "purelin"), '"purelin" is a transfer function.*in one list'),
        (lambda: older("trainlm", "mse"), '"mse" is a performance function'),
        (lambda: newff(P, T, 8, ["radbas"]), 'nearest transfer function is "tansig"'),
        (lambda: train(newff(minmax(PN.T), [8, 2]), PN, TN), r"20 inputs, one for each sample.*minmax\(P.T\)"),
        (lambda: train(newff(minmax(PN[:1].T), [8, 1]), PN[0], TN[0]), r"minmax\(P.T\)"),
        (lambda: train(newff(minmax(P.T), minmax(T.T), 8), P, T), r"minmax\(P.T\)"),
        (lambda: train(newff(minmax(PN), [8, 1]), PN, TN), "the last size in S is the number of outputs"),
        (lambda: train(older(), PN, TN.T), "give P, T.T"),
        (lambda: train(older(), PN.T, TN), "give P.T, T[.]$"),
        (lambda: train(older(), PN, TN)(PN), "net, tr = train"),
        (lambda: train(older(), PN, TN).IW, "net, tr = train"),
        (lambda: train(older(), PN, TN, "useParallel", "yes"), "Leave out options"),
        (lambda: setattr(older(), "biasConnect", [1, 0]), "Every layer has biases"),
        (lambda: setattr(older(), "divideMode", "value"), "not a supported divideMode"),
        (lambda: setattr(older().output, "processFcns", ["mapminmax"]), "configure"),
        (lambda: older("trainlm", "learnwh"), "learning function"),
        (lambda: older("trainlm", "learngd", "sae"), "performance function"),
        (lambda: newff(minmax(P), [8, 2], ["tanh", "purelin"]), 'is "tansig"'),
        (lambda: newff(minmax(P), [8, 2], {"tansig", "purelin"}), "loses its order"),
        (lambda: newff(minmax(P), [8], ["tansig", "purelin"]), "S includes the output layer"),
        (lambda: newff(minmax(P), [8, 0]), "whole number of 1 or more"),
        (lambda: newff(minmax(P), []), "size of each layer"),
        (lambda: newff(P, [8, 2]), r"minmax\(P\)"),
        (lambda: newff(P.T, T.T, 8), r"\(20, 3\).*\(20, 2\).*transpose"),
        (lambda: newff(P[:2].T, T.T, 8), "Transpose them"),
        (lambda: train(older(), PN.T, TN.T), r"\(20, 3\).*transpose: give P.T, T.T"),
        (lambda: train(newff(minmax(PN.T), [8, 2]), PN.T, TN.T), "T has shape.*transpose"),
        (lambda: train(newff(minmax(PN.T), [8, 1]), PN.T, TN[0]), "before minmax and newff too"),
        (lambda: sim(older(), PN.T), r"\(3, samples\).*transpose"),
        (lambda: sim(older(), [[1, 2], [1, 2], [np.nan, 2]]), "row 2, column 0"),
        (lambda: sim(older(), mapminmax(P)), "unpack it"),
        (lambda: sim(older(), []), "something in it"),
        (lambda: sim((older(), None), PN), "net, tr = train"),
        (lambda: train(newff(minmax(P), [8, 2]), P, T), '40 of the 40 targets are out of reach.*"purelin".*mapminmax'),
        (lambda: train(newff(P, T, 8, ["tansig", "logsig"]), P, 3 * T), "out of reach.*Once the network has scaled"),
        (lambda: older().IW[1, 1], r"count from 0.*net.IW\[0, 0\]"),
        (lambda: older().LW[2, 1], r"count from 0.*net.LW\[1, 0\]"),
        (lambda: older().IW.__setitem__((0, 0), np.ones((3, 8))), r"\(8, 3\).*Transpose"),
        (lambda: train(older(), PN, TN, {"P": PN, "T": TN}), "Pi and Ai"),
        (lambda: train(older(), PN, TN, VV=(PN, TN)), "fields P and T"),
        (lambda: train(divided(), PN, TN, VV={"P": PN, "T": TN}), "take the place of dividerand"),
        (lambda: train(divided(trainRatio=0), PN, TN), "no sample to train on"),
        (lambda: train(divided(trainInd=range(1, 21)), PN, TN), "from 0 to 19"),
        (lambda: train(newff(minmax(PN), [2000, 2]), np.tile(PN, 100), np.tile(TN, 100)), "too large.*trainrp"),
    ],
)
def test_each_mistake_is_named(mistake, message):
    with pytest.raises((ValueError, TypeError, AttributeError, IndexError), match=message):
        mistake()


def test_a_large_constant_input_has_no_say_in_the_newer_form():
    x = np.linspace(-1, 1, 21)
    net, _ = train(newff([x, np.full(21, 2000)], np.sin(3 * x), 5, seed=0), [x, np.full(21, 2000)], np.sin(3 * x))
    assert not net.IW[0, 0][:, 1].any()
    assert np.abs(sim(net, [x, np.full(21, 2001)]) - np.sin(3 * x)).max() < 0.2
