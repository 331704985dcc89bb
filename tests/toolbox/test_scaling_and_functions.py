import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from bp_course import toolbox
from bp_course.toolbox import mapminmax, minmax, mse, postmnmx, premnmx, sse, sumsqr, tramnmx

X = [[1, 2, 4], [1, 1, 1], [3, 2, 2]]
matrices = arrays(float, array_shapes(min_dims=1, max_dims=2, min_side=2), elements=st.integers(-50, 50).map(float))


def test_the_manuals_example():
    np.testing.assert_allclose(mapminmax(X)[0], [[-1, -1 / 3, 1], [1, 1, 1], [1, -1, -1]])
    assert minmax(X).tolist() == [[1, 4], [1, 1], [2, 3]]


def test_new_data_are_not_clipped_and_a_constant_row_passes_through():
    _, minp, maxp = premnmx([[10, 20, 30], [7, 7, 7]])
    np.testing.assert_allclose(tramnmx([[35, 40], [7, 9]], minp, maxp), [[1.5, 2], [7, 9]])
    np.testing.assert_allclose(tramnmx([35, 9], minp.ravel(), maxp.ravel()), [1.5, 9])


@given(matrices, matrices)
def test_scaling_back(p, t):
    results = premnmx(p, t)
    for found, original in zip(postmnmx(*results), (p, t), strict=True):
        np.testing.assert_allclose(found, original, atol=1e-12, strict=True)
    y, ps = mapminmax(p, 0.1, 0.9)
    np.testing.assert_array_equal(mapminmax("apply", p, ps), y)
    np.testing.assert_allclose(mapminmax("reverse", y, ps), p, atol=1e-12)


def test_settings_can_be_changed():
    _, ps = mapminmax([2, 4, 6])
    ps.ymin = 0
    assert mapminmax("apply", 4, ps) == 0.5
    assert list(mapminmax([1, 2, 5], ps)[0]) == [0, 0.25, 1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tansig", [-1, 0, 0.46211716, 1]),
        ("logsig", [0, 0.5, 0.62245933, 1]),
        ("purelin", [-1000, 0, 0.5, 1000]),
        ("satlin", [0, 0, 0.5, 1]),
        ("satlins", [-1, 0, 0.5, 1]),
    ],
)
def test_transfer_functions(name, expected):
    assert getattr(toolbox, name)([-1000, 0, 0.5, 1000]) == pytest.approx(expected)


def test_measures():
    errors = [[1, -2], [3, 4]]
    assert (sumsqr(errors), sse(errors), mse(errors), mse([1, 2], [[0, 0]])) == (30, 30, 7.5, 2.5)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: mapminmax("revers", X, mapminmax(X)[1]), "Did you mean 'reverse'"),
        (lambda: mapminmax("apply", X), "ps = mapminmax"),
        (lambda: mapminmax("apply", np.ones((5, 3)), mapminmax(X)[1]), "transpose"),
        (lambda: premnmx([[1], [2], [3]]), "one sample and has no range.*transpose"),
        (lambda: mapminmax(X, 1, 0), "ymin must be below ymax"),
        (lambda: setattr(mapminmax(X)[1], "y_min", 0), "Did you mean 'ymin'"),
        (lambda: tramnmx([1], 5, 0), "minimum of each row and then its maximum"),
        (lambda: mse([1, 2], [[1], [2]]), "transpose"),
        (lambda: mse(), "Give the errors"),
    ],
)
def test_each_mistake_is_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()
