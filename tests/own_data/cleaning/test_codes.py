"""Numbers that may mark a gap. None is changed without plain evidence, or an answer."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import notes, parse

from bp_course import classify, forecast, load_model, read_table
from bp_course.own_data.cleaning.sources import from_file, from_frame

OZONE = Path(__file__).parents[2] / "data" / "faults" / "missing_code.csv"
RISING = [3000 + 531 * n for n in range(16)]


def both_ways(values):
    frame = pd.DataFrame({"x": np.arange(len(values)) % 7 + 0.5, "y": values})
    return from_file(frame.to_csv(index=False).encode()), from_frame(frame, ["y"])


@pytest.mark.parametrize("code", [-999, -9999.9, -32768])
def test_a_code_that_can_hardly_be_real_is_a_gap(code):
    for table in both_ways([*RISING, code]):
        assert table.frame["y"].isna().sum() == 1 and not table.likely_codes
        assert f"'y' ({code})" in " ".join([*table.notes, *table.file_notes])


@pytest.mark.parametrize(
    "values, likely",
    [
        ([-800, 120, 310, 95, 180, 260, 140] * 3, [-800]),
        ([15, 120, 48, 999, 60, 35, 80], [999]),
        ([5, 12, 7, 99, 8, 6, 9], [99]),
        ([2.5, 3.1, -1.0, 2.8, 3.4, -1.0, 2.2], [-1]),
        ([*RISING, 9999, 9999], [9999]),
        ([n - 8.5 for n in range(16)] + [-999, 9999, -200, -200], [-999, -200, 9999]),
        ([1, 2, 3, 4, 5, 2, 3, 98, 99, 4, 97, 1], [97, 98, 99]),
        ([0] * 9 + [51, 52, 55, 58, 60, 57], []),
        ([0.1, 1, 10, 100, 1000] * 3, []),
        ([61, 75, 99, 99, 83, 70, 92], []),
        ([1011, 1012, 1013, 1012, 999, 1011, 999], []),
        ([-1, -1, -1, 0, 2, 3, 5, 8, 1], []),
        ([-1, 0, 1] * 5, []),
        ([12, 15, 14, 13, 18, 11, -35], []),
        ([12, 15, 14, 13, 18, 11, 250, 250], []),
    ],
)
def test_a_doubtful_number_is_kept_and_asked_about(values, likely):
    for table in both_ways(values):
        assert table.frame["y"].tolist() == values and table.likely_codes.get("y", []) == likely


@given(st.lists(st.sampled_from([-998, -200, -99, -1, 0, 3, 7.5, 99, 999, 9999, 8888]), min_size=5, max_size=30))
def test_no_other_number_is_ever_changed(values):
    assert all(table.frame["y"].tolist() == values for table in both_ways(values))


@pytest.mark.parametrize("read", [read_table, pd.read_csv])
def test_a_job_stops_and_names_both_answers(read):
    table = read(OZONE).assign(high=lambda rows: rows["signal"] > 5)
    for job, target in [(forecast, "signal"), (classify, "high")]:
        with pytest.raises(ValueError, match=r"'ozone' \(-200\).*missing=.'ozone': \[-200\].*missing=.'ozone': \[\]"):
            job(table, "ozone", target)
    assert "Learnt from 30 rows." in classify(table, "signal", "high").notes  # the column is not chosen
    assert "Learnt from 30 rows." in forecast(table, "signal", "ozone", missing={"ozone": []}).notes
    erased = forecast(table, "signal", "ozone", [5], missing={"ozone": [-200]})
    assert erased.predictions["ozone"].item() == pytest.approx(4.5, abs=0.1)


def test_an_answer_to_read_table_is_not_asked_for_again(capsys):
    read_table(OZONE)
    assert "Do they mark gaps" in " ".join(capsys.readouterr().out.split())
    assert "Learnt from 30 rows." in forecast(read_table(OZONE, missing=[]), "signal", "ozone").notes


def test_a_weekly_payment_is_forecast():
    ledger = pd.DataFrame(
        {"date": pd.date_range("2024-01-01", periods=56), "y": [-800, 120, 310, 95, 180, 260, 140] * 8}
    )
    assert forecast(ledger, targets="y", horizon=1, missing=[]).predictions["y"].item() == pytest.approx(-800, rel=0.01)


def test_each_column_has_its_own_codes():
    text = "age,rank\n" + "".join(f"{20 + n},{990 + n}\n" for n in range(9)) + "999,999\n"
    assert list(from_file(text.encode()).likely_codes) == ["age"]
    table = parse(text, missing={"age": [999]})
    assert table.count().tolist() == [9, 10] and "'age' (999)" in notes(table)
    for missing, cause in [("NA", "list of numbers"), ({"aeg": [999]}, "Did you mean 'age'")]:
        with pytest.raises(ValueError, match=cause):
            parse(text, missing=missing)


def test_later_rows_are_read_by_the_stored_decisions(tmp_path):
    days = [f"{day}/01/2024" for day in range(13, 21)]
    table = pd.DataFrame({"day": days, "x": [f"{n * n},5" for n in range(8)], "y": np.arange(8) ** 2 + 0.5})
    forecast(table, "x", "y", {"day": "01/02/2024", "x": "1,250"}, missing=[0]).save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.predict({"day": "01/02/2024", "x": "1,250"})["y"].item() == pytest.approx(1.25)
    assert model.calendar.ahead(model.calendar.times(pd.DataFrame({"day": ["01/02/2024"]}))) == [12]
    with pytest.raises(ValueError, match="missing or unreadable value: 'x'"):
        model.predict([0])


def test_text_in_a_dataframe_is_refused_as_the_file_is():
    with pytest.raises(ValueError, match="'1.200' in index 1 of 'y' could have a decimal mark or a thousands mark"):
        forecast(pd.DataFrame({"y": ["950", "1.200", "1.350", "870", "910"]}), targets="y", horizon=1)
