"""The lines of a copied script that are not training: its files, its names and its searches."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from scipy.io import savemat

import bp_course
import bp_helpers as bp
from bp_course import datasets, methods, read_table, toolbox
from bp_course.own_data.cleaning.sources import from_file
from bp_course.problems import populations
from bp_course.toolbox import load, mapminmax, minmax, mse, newff, setwb, sim, train, writetable, xlsread

DATA = Path(__file__).parents[1] / "data"
P = np.linspace(-1, 1, 9)[None]


def quiet(net):
    net.trainParam.epochs, net.trainParam.showWindow = 3, False
    return net


def test_xlsread_gives_the_numbers_as_a_matrix(tmp_path):
    (tmp_path / "数据.csv").write_text("标题\nname,x,y,z\nA,1,2,3\nB,4,--,6\nC,7,8,9\n注", encoding="gbk")
    np.testing.assert_array_equal(xlsread(tmp_path / "数据.csv"), [[1, 2, 3], [4, np.nan, 6], [7, 8, 9]])
    assert xlsread(tmp_path / "数据.csv", "c3:D3").tolist() == [[2, 3]]
    assert xlsread(tmp_path / "数据.csv", 1, "B:B").tolist() == [[1], [4], [7]]
    res = xlsread(DATA / "faults" / "numbered_flowers.xlsx")
    assert res[np.array([2, 0]), :1].T.tolist() == [[3, 1]]


def test_sheets_count_from_one():
    path = DATA / "two-sheets.xlsx"
    second = pd.ExcelFile(path, engine="calamine").sheet_names[1]
    np.testing.assert_array_equal(xlsread(path, 2), xlsread(path, second))
    for arguments, cause in [((0,), "counts from 1"), ((2, "A0:B2"), "A range is"), ((2, "X90:Y99"), "no numbers")]:
        with pytest.raises(ValueError, match=cause):
            xlsread(path, *arguments)


def test_a_mat_file_is_read():
    data, table = load(DATA / "faults" / "xy.mat"), read_table(DATA / "faults" / "xy.mat")
    assert list(data) == ["x", "y"] and list(table) == ["x_1", "x_2", "y"]
    np.testing.assert_array_equal(table, np.hstack([data["x"], data["y"]]))
    assert list(read_table(DATA / "faults" / "xy.mat", sheet="y")) == ["y"]
    with pytest.raises(ValueError, match="Its matrices: 'x', 'y'"):
        read_table(DATA / "faults" / "xy.mat", sheet="z")


@given(st.integers(5, 30), st.integers(2, 40), st.booleans(), st.booleans())
def test_the_samples_of_a_mat_file_run_along_the_shared_size(rows, width, x_is_turned, y_is_turned):
    rng, file = np.random.default_rng(0), io.BytesIO()
    x, y = rng.random((rows, width + (width == rows))), rng.random((rows, 1))
    savemat(file, {"input": x.T if x_is_turned else x, "output": y.T if y_is_turned else y, "n": 3, "title": "a"})
    np.testing.assert_allclose(from_file(file.getvalue()).frame, np.hstack([x, y]))


def test_writetable_replaces_nothing_and_writes_no_formula(tmp_path, capsys):
    for value in ("=1+1", "=1+1", "二"):
        writetable(pd.DataFrame({"名": [value]}), tmp_path / "a.csv")
    assert [path.read_bytes().decode() for path in sorted(tmp_path.iterdir())] == [
        "\ufeff名\r\n二\r\n",
        "\ufeff名\r\n'=1+1\r\n",
    ]
    assert capsys.readouterr().out.endswith("a-2.csv.\n")
    with pytest.raises(ValueError, match="ends in .csv"):
        writetable(pd.DataFrame({"a": [1]}), tmp_path / "a.xlsx")


def test_raw_ranges_with_scaled_data_are_named():
    raw, targets = (part.T for part in datasets.traffic())
    p, t = mapminmax(raw)[0], mapminmax(targets)[0]
    assert "covers little of the ranges" in str(train(quiet(newff(minmax(raw), [8, 2], seed=0)), p, t)[1])
    assert "ranges" not in str(train(quiet(newff(minmax(p), [8, 2], seed=0)), p, t)[1])


def test_a_starred_name_takes_the_rest():
    net, tr, Y, *rest = train(quiet(newff(P, P**2, 2, seed=0)), P, P**2)
    np.testing.assert_allclose(rest, [P**2 - Y])


@pytest.mark.parametrize("name", ["rand", "num2str", "tic", "cell2mat", "strcat", "floor"])
def test_no_wild_guess(name):
    with pytest.raises(AttributeError) as raised:
        getattr(toolbox, name)
    assert "Did you mean" not in str(raised.value)


def test_a_missing_name_is_explained_after_a_star_import(capsys):
    shell = InteractiveShell()
    shell.events.register("post_run_cell", toolbox._explain_a_missing_name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(toolbox, "_shell", shell)
        shell.run_cell("randperm(5)")
        assert "permutation" not in capsys.readouterr().out
        shell.run_cell("from bp_course.toolbox import *\nrandperm(5)")
        assert "permutation" in capsys.readouterr().out


@pytest.mark.parametrize("search", [populations.genetic, populations.swarm])
def test_a_fitness_function_of_one_candidate(search):
    net = newff(P, P**2, 2, seed=0)

    def fitness(weights):
        return mse(P**2, sim(setwb(net, weights), P))

    first = np.random.default_rng(0).uniform(-1, 1, (7, 7))
    best = search(fitness, first, 10)
    assert fitness(best) < min(map(fitness, first))
    np.testing.assert_array_equal(best, search(lambda rows: [fitness(row) for row in rows], first, 10))


def test_least_squares_trains_in_float64_as_the_manual_says():
    X = P.T.astype(np.float32)
    net = bp.Network.random([1, 2, 1], ["tanh", "linear"], seed=0)
    kinds = [
        bp_course.train(net, X, X**2, rule, 1).network.weights[0].dtype
        for rule in (methods.LevenbergMarquardt(), methods.Rprop())
    ]
    assert kinds == [np.float64, np.float32]
