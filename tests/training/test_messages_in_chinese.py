from unicodedata import east_asian_width

import pytest

import bp_helpers as bp
from bp_course import contest, datasets, methods, set_language, train

NET = bp.Network.random([2, 2, 1], ["sigmoid", "sigmoid"])


class GivesUp(methods.Method):
    def step(self, now):
        self.stalled = True
        return 0 * now.gradient


def test_a_run_ends_in_chinese_with_an_english_outcome():
    set_language("zh")
    run = train(NET, *datasets.xor(), GivesUp())
    assert run.outcome == "stalled"
    assert run.stop_reason.startswith("训练在第 1 轮停滞。更新规则找不到能使 E 下降的一步。")


def test_a_learners_own_reason_is_shown_as_written():
    set_language("zh")
    rule = GivesUp()
    rule.stall_reason = "No {more}."
    assert "No {more}." in train(NET, *datasets.xor(), rule).stop_reason


def test_a_refusal_is_in_chinese():
    set_language("zh")
    with pytest.raises(ValueError, match="momentum 必须是 0 到 1 之间的数"):
        methods.Momentum(0.1, 2)


def test_a_contest_keeps_its_keys_and_lines_up_at_any_width_of_chinese():
    set_language("zh")
    rules = {"plain": contest.plain(5), "我的规则": methods.Rprop(), "weight": methods.Adam()}
    results = contest.run(contest.XOR, rules, seeds=3, epochs=100)
    lines = repr(results).splitlines()
    assert list(results.scores) == list(rules) and "solved" in results.columns
    assert lines[0].startswith("异或") and lines[1].startswith("标准 BP") and lines[3].startswith("weight")
    assert len({(len(line), sum(east_asian_width(sign) in "WF" for sign in line)) for line in lines}) == 1
