from types import SimpleNamespace

import pytest

from bp_course.labs import cells


@pytest.mark.parametrize("naming", [lambda cell: {"cellId": cell}, lambda cell: {"colab": {"cell_id": cell}}])
def test_a_lab_closes_when_its_cell_runs_again_in_jupyterlab_and_in_colab(monkeypatch, naming):
    request, hooks, closed = {"metadata": naming("first")}, [], []
    events = SimpleNamespace(register=lambda _event, hook: hooks.append(hook))
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: request), events=events)
    monkeypatch.setattr(cells, "get_ipython", lambda: shell)
    cells.close_with_this_cell(lambda: closed.append(True))
    for cell, expected in [("second", []), ("first", [True])]:
        request["metadata"] = naming(cell)
        hooks[0](None)
        assert closed == expected
