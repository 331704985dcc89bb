"""Does what a lab's status line says, as a learner would. It reads `lab.advice`, and no English."""

import itertools
import random

from bp_course.labs.diagnosis import Choose, Press, Raise


def follow(lab):
    """Takes the steps of the lab's advice. It fails if there are none, or if the controls cannot take one."""
    advice = lab.advice
    assert advice.text in lab.status, f"the advice is not on show: {lab.status}"
    assert advice.steps, f"nothing to do at {lab.settings}: {lab.status}"
    for step in advice.steps:
        if isinstance(step, Press):
            lab.press(step.button)
            continue
        now = lab.settings[step.setting]
        if isinstance(step, Choose):
            value, is_possible = step.value, step.value != now
        else:
            up = isinstance(step, Raise)
            value = _nudged(lab, step.setting, up) if step.to is None else step.to
            is_possible = value > now if up else value < now
        assert is_possible, f"{step} cannot be done at {lab.settings}: {advice.text}"
        lab.move(**{step.setting: value})


def follow_to_the_end(lab, most=12, settle=lambda lab: None, lower=None):
    """Follows advice until it asks for nothing more, and returns each advice seen, the last one included.

    `settle(lab)` runs before each reading, to play an animated lab. It fails after `most` pieces of advice, or if
    one of them does not bring down `lower()`.
    """
    seen, first, before = [], lab.settings, None
    while True:
        settle(lab)
        if lower:
            assert before is None or lower() < before, f"from {first}, this did not help: {seen[-1].text}"
            before = lower()
        seen.append(lab.advice)
        if not lab.advice.steps:
            return seen
        assert len(seen) <= most, f"from {first}, the advice never ends: {[advice.steps for advice in seen]}"
        follow(lab)


def _nudged(lab, setting, up):
    """A clear move: a factor of two on a slider that spans powers of ten, and otherwise a tenth of the slider."""
    (low, high), now = lab.controls[setting].ends, lab.settings[setting]
    if low > 0 and high >= 100 * low:
        value = now * 2 if up else now / 2
    else:
        stride = max(1, (high - low) // 10) if isinstance(now, int) else round((high - low) / 10, 2)
        value = round(now + (stride if up else -stride), 10)
    return min(max(value, low), high)


def some_settings(count, **values):
    """A seeded choice of `count` points from the grid of every combination of `values`."""
    grid = [dict(zip(values, point, strict=True)) for point in itertools.product(*values.values())]
    return random.Random(0).sample(grid, min(count, len(grid)))
