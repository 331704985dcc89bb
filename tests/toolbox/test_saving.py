import json
from pathlib import Path

import numpy as np
import pytest

from bp_course import datasets
from bp_course.toolbox import fitnet, getwb, load, mapminmax, mapstd, minmax, newff, patternnet, save, train

P, T = (table.T for table in datasets.traffic())
VERSION_1 = Path(__file__).parent / "net-version-1.json"


@pytest.mark.parametrize(
    ("start", "targets"),
    [
        (fitnet([3, 2], "trainbr", seed=0), T),
        (patternnet(3, seed=0), [T[0] > 2e4, T[0] <= 2e4]),
        (newff(P, T, 3, ["poslin", "logsig"], "traingdx", [], "msereg", ["mapstd"], seed=0), T),
        (newff(minmax(P), [3, 2], seed=0), T / T.max()),
    ],
)
def test_a_loaded_network_predicts_and_trains_as_the_saved_one(start, targets, tmp_path):
    start.trainParam.epochs = 3
    net, _ = train(start, P, targets)
    save(tmp_path / "模型" / "net.json", net)
    loaded = load(tmp_path / "模型" / "net.json")
    np.testing.assert_array_equal(loaded(P), net(P))
    np.testing.assert_array_equal(*(getwb(train(one, P, targets)[0]) for one in (loaded, net)))
    assert (repr(loaded), repr(loaded.trainParam)) == (repr(net), repr(net.trainParam))


def test_a_scripts_own_scaling_and_division_are_saved_too(tmp_path):
    (pn, ps), (tn, ts), net = mapminmax(P, 0, 1), mapstd(T), newff(P, T, 2, DDF="divideind")
    net.divideParam.trainInd, net.input.processSettings[0].ymin = range(15), 0
    save(tmp_path / "net.json", net, ps, ts, ps.xmin)
    loaded, ps_again, ts_again, minp = load(tmp_path / "net.json")
    pairs = [(mapminmax("apply", P, ps_again), pn), (mapstd("apply", T, ts_again), tn), (minp, ps.xmin)]
    for found, expected in [*pairs, (loaded(P), net(P)), (loaded.divideParam.trainInd, range(15))]:
        np.testing.assert_array_equal(found, expected)


def test_version_1_opens():
    net, ps = load(VERSION_1)
    assert net(15).item() == pytest.approx(200 + 100 * (3 * np.tanh(2 * 0.5 + 1) + 4)) and ps.xmax == 7


def test_other_work_is_not_overwritten(tmp_path):
    path, net = tmp_path / "net.json", newff(P, T, 2, seed=0)
    save(path, net)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        save(path, newff(P, T, 3))
    np.testing.assert_array_equal(load(path)(P), net(P))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:100], "nor a whole file"),
        (lambda text: "MATLAB 5.0 MAT-file \x00\xff", ".mat file cannot be read"),
        (lambda text: "[" * 100_000, "nor a whole file"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "version 2"),
        (lambda text: text.replace("tansig", "os.system"), "damaged"),
        (lambda text: text.replace("[[2.0]]", "[[2.0, 1.0]]"), "damaged"),
        (lambda text: text.replace("[[2.0]]", "[[null]]"), "damaged"),
        (lambda text: text.replace('"epochs"', '"__class__"'), "damaged"),
    ],
)
def test_a_bad_file_is_refused(spoil, message, tmp_path):
    (tmp_path / "net.json").write_text(spoil(VERSION_1.read_text(encoding="utf-8")), encoding="latin-1")
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "net.json")
