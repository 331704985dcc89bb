import numpy as np
import pandas as pd
import pytest

from bp_course import forecast

# Matplotlib warns of each character that it has to draw as a box.
pytestmark = pytest.mark.filterwarnings("error")

TABLE = pd.DataFrame(
    {
        "日期": pd.date_range("2024-01-01", periods=10),
        "地区": ["南", "$x^$"] * 5,
        "人口": np.arange(10.0) ** 2,
        "客运量": np.arange(10) * 3 + 1,
        "$a^$": np.arange(10) % 3,
    }
)


@pytest.mark.parametrize("series", [False, True])
@pytest.mark.parametrize("inputs", ["日期", "地区", "人口"])
def test_chinese_names_need_no_system_font(no_system_fonts, inputs, series):
    figure = forecast(TABLE, inputs, ["客运量", "$a^$"], TABLE.tail(2)[[inputs]], series=series).plot().figure
    assert [axes.get_ylabel() for axes in figure.axes[1::2]] == ["客运量", "$a^$"]
    assert figure.axes[1].get_xlabel() == inputs


def test_labels_are_drawn_as_plain_text(no_system_fonts):
    right = forecast(TABLE, "地区", "客运量", series=False).plot().figure.axes[1]
    assert (right.get_xlabel(), right.get_ylabel()) == ("地区", "客运量")
    assert [label.get_text() for label in right.get_xticklabels()] == ["南", "$x^$"]


def test_the_figure_shows_the_result():
    table = pd.DataFrame({"x": np.arange(10.0), "y": np.arange(10.0) ** 2})
    result = forecast(table, "x", "y", [4.5, 12], series=True)
    left, right = result.plot().figure.axes
    by_step = result.held_back.eval("(forecast - actual) ** 2").groupby(result.held_back["steps ahead"]).mean()
    np.testing.assert_allclose(left.lines[0].get_ydata(), np.sqrt(by_step))
    points, _, (bars,) = right.containers[0]
    np.testing.assert_array_equal(points.get_xydata(), result.summary[["x", "y"]])
    np.testing.assert_allclose(np.array(bars.get_segments())[:, :, 1], result.summary[["y low", "y high"]])
