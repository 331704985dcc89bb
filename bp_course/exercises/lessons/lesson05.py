"""Lesson 05: learning rate and momentum."""

from typing import Any

from bp_course.exercises import Expression, Function, Mistake, Numbers, Target
from bp_course.language import _

from .common import brackets

MOST_STEPS = 20

momentum_by_hand = Numbers(
    name="momentum_by_hand",
    title="three steps with momentum",
    task=r"""
        Take $E = \frac12 w^2$, so that the gradient is $w$. Start at $w_0 = 4$, at rest, with $\eta = 0.25$ and
        $\alpha = 0.5$. Use (5.1) to find the weight after each of the first three steps.
    """,
    starter='momentum_by_hand = {"w1": ..., "w2": ..., "w3": ...}',
    solution="""
        step1 = -0.25 * 4
        w1 = 4 + step1
        step2 = -0.25 * w1 + 0.5 * step1
        w2 = w1 + step2
        step3 = -0.25 * w2 + 0.5 * step2
        momentum_by_hand = {"w1": w1, "w2": w2, "w3": w2 + step3}
    """,
    mistakes=[
        Mistake("These are plain steps. Add α times the last step to each: see (5.1).", {"0.5 * step": "0 * step"}),
        Mistake(
            "You kept only the part of step 2 that came from its gradient. (5.1) keeps the whole of the last step, "
            "its own momentum included.",
            {"0.5 * step2": "0.5 * -0.25 * w1"},
        ),
        Mistake(
            "The last step is added, not subtracted: the weight keeps its direction. See (5.1).", {"+ 0.5": "- 0.5"}
        ),
        Mistake("That is the step. Add it to the weight to get the next weight.", {'"w1": w1': '"w1": step1'}),
        Mistake(
            "The gradient is w, so it changes at each step. You kept the first one.",
            {"-0.25 * w1": "-0.25 * 4", "-0.25 * w2": "-0.25 * 4"},
        ),
        Mistake("That step goes uphill. (5.1) has a minus sign before η.", {"-0.25": "0.25"}),
    ],
    hints=[
        "At rest, the last step is 0. So the first step is −η × 4.",
        "The second step is −η × w1, plus α times the first step. Keep each step: the next one needs it.",
    ],
    afterword="The second step was longer than the first, although the slope was gentler.",
)

momentum_steps = Function(
    name="momentum_steps",
    title="code the momentum rule",
    task="""
        `gradients` holds the gradient that one weight met at each update. Return a list of the steps that (5.1) takes,
        one for each gradient. The weight starts at rest.
    """,
    starter="""
        def momentum_steps(gradients, learning_rate, momentum):
            steps = []
            ...
            return steps
    """,
    solution="""
        def momentum_steps(gradients, learning_rate, momentum):
            steps = []
            step = 0
            for gradient in gradients:
                step = -learning_rate * gradient + momentum * step
                steps.append(step)
            return steps
    """,
    cases=lambda rng: [(rng.normal(size=n), rng.uniform(0.1, 0.9), rng.uniform(0.3, 0.9)) for n in (4, 5, 7)],
    returns=["steps"],
    mistakes=[
        Mistake(
            "Your momentum comes from the last gradient, not the last step. In (5.1), α multiplies the whole of the "
            "last step, which holds a share of every earlier gradient.",
            {"steps.append(step)": "steps.append(step); step = -learning_rate * gradient"},
            {"steps.append(step)": "steps.append(step); step = gradient"},
            {"steps.append(step)": "steps.append(step); step = -gradient"},
        ),
        Mistake(
            "The momentum is reset at each step, or never kept, so these are plain steps. Set the last step to 0 "
            "once, before the loop, and remember each new one: see (5.1).",
            {"in gradients:": "in gradients:\n        step = 0"},
        ),
        Mistake(
            "The steps point uphill. (5.1) has a minus sign before η.",
            {"-learning_rate": "learning_rate"},
        ),
        Mistake(
            "The last step is subtracted. In (5.1) it is added: the minus sign belongs to the gradient alone.",
            {"+ momentum": "- momentum"},
        ),
        Mistake(
            "The gradient is multiplied by 1 − α, as in MATLAB's toolbox. (5.1) has no such factor.",
            {"* gradient +": "* (1 - momentum) * gradient +"},
        ),
        Mistake("The list has one entry too many. The 0 at rest is not a step.", {"steps = []": "steps = [0]"}),
        Mistake(
            "Only the first step is returned. Put `return` after the loop, not inside it.",
            {"    return": "        return"},
        ),
        Mistake("Only the last step is kept. Append each step inside the loop.", {"    steps.append": "steps.append"}),
        Mistake(
            "Those are the weights, not the steps: each is the sum of the steps so far.",
            {"return steps": "return np.cumsum(steps)"},
        ),
        Mistake(
            "The learning rate multiplies the last step too. In (5.1) it multiplies only the gradient.",
            {"+ momentum": "+ learning_rate * momentum"},
            {"+ momentum": "- learning_rate * momentum"},
        ),
    ],
    hints=[
        "You need one variable that keeps its value between passes of the loop: the last step.",
        "Before the loop, `step = 0`. Inside it, compute the new `step` from the gradient and the old `step`.",
    ],
)

toolbox_momentum = Expression(
    name="toolbox_momentum",
    title="another way to write momentum",
    task=r"""
        MATLAB's toolbox writes the rule as $\Delta w_n = -(1 - \alpha)\,\eta\, g_n + \alpha\, \Delta w_{n-1}$.
        For that rule, find the step that a constant gradient $g$ settles to, and the learning rate at which a bowl of
        curvature $\lambda$ begins to diverge.
    """,
    starter="""
        eta_, alpha_, g_, lambda_ = sp.symbols("eta alpha g lambda")
        toolbox_momentum = {"steady_step": ..., "largest_rate": ...}
    """,
    steps="""
        The rule is (5.1) with the learning rate (1 − α)η in place of η.
        So (5.2) gives the steady step −(1 − α)ηg / (1 − α) = −ηg.
        And (5.3) becomes (1 − α)ηλ < 2(1 + α). Divide both sides by (1 − α)λ.
    """,
    solution="""
        eta_, alpha_, g_, lambda_ = sp.symbols("eta alpha g lambda")
        toolbox_momentum = {"steady_step": -eta_ * g_, "largest_rate": 2 * (1 + alpha_) / (lambda_ * (1 - alpha_))}
    """,
    ranges={"g": (-2, 2)},
    mistakes=[
        Mistake(
            "That is the steady step of our rule. Put (1 − α)η in place of η in (5.2).",
            {"-eta_ * g_": "-eta_ * g_ / (1 - alpha_)"},
        ),
        brackets("1 + alpha_", "1 - alpha_"),
        Mistake("The step goes against the gradient, as in (5.2).", {"-eta_": "eta_"}),
        Mistake(
            "That is the limit for our rule. Put (1 − α)η in place of η in (5.3), and then solve for η.",
            {"(lambda_ * (1 - alpha_))": "lambda_"},
        ),
        Mistake(
            "The factor 1 − α is on the wrong side. From (1 − α)ηλ < 2(1 + α), divide by it.",
            {"/ (lambda_ * (1 - alpha_))": "* (1 - alpha_) / lambda_"},
        ),
    ],
    hints=[
        "There is no need to start again. This is (5.1) with a different learning rate. Which?",
        "Wherever (5.2) and (5.3) have η, write (1 − α)η.",
    ],
    afterword="So at α = 0.9, a rate copied from the toolbox gives steps ten times as long in our rule.",
)


def _judge_race(settings: dict[str, Any]) -> tuple[bool, str]:
    from bp_course.methods.momentum import Momentum
    from bp_course.problems import landscapes

    rule, valley = Momentum(float(settings["learning_rate"]), float(settings["momentum"])), landscapes.valley()
    steps = landscapes.steps_to_settle(
        valley.error(valley.descend(landscapes.START, rule.learning_rate, rule.momentum))
    )
    if steps is None:
        return False, _("After {steps} steps, E is still above {goal}.").format(
            steps=landscapes.STEPS, goal=landscapes.GOAL
        )
    measured = _("E stays below {goal} from step {step} on.").format(goal=landscapes.GOAL, step=steps)
    return steps <= MOST_STEPS, measured


def _is_unstable(settings: dict[str, Any]) -> bool:
    from bp_course.problems.landscapes import CURVATURES

    return bool(settings["learning_rate"] * CURVATURES.max() >= 2 * (1 + settings["momentum"]))


valley_race = Target(
    name="valley_race",
    title="down the valley in twenty steps",
    task=f"""
        Plain descent needs more than 40 steps to bring $E$ below 0.001 in the valley. Find settings that keep it there
        from step {MOST_STEPS} on, or sooner. Drag on the map of the valley: its status line counts the steps.
    """,
    starter='valley_race = {"learning_rate": ..., "momentum": ...}',
    solution='valley_race = {"learning_rate": 0.11, "momentum": 0.5}',
    judge=_judge_race,
    needs='a "learning_rate" above 0 and a "momentum" between 0 and 1',
    mistakes=[
        Mistake("These settings break (5.3) across the valley, where λ = 20.", {"0.11": "0.2"}, when=_is_unstable),
        Mistake(
            "That is too much momentum. A step multiplies the swing by √α, whatever the learning rate.",
            {"0.5": "0.9"},
            when=lambda settings: settings["momentum"] >= 0.7 and not _is_unstable(settings),
        ),
        Mistake(
            "That is too little momentum: the path crawls along the valley at any rate that is safe across it.",
            {"0.11": "0.09", "0.5": "0"},
            when=lambda settings: settings["momentum"] < 0.25 and not _is_unstable(settings),
        ),
        Mistake(
            "The momentum is good, but the learning rate is too low. Move towards the dashed boundary.",
            {"0.11": "0.03"},
            when=lambda settings: 0.35 <= settings["momentum"] <= 0.6 and settings["learning_rate"] < 0.1,
        ),
    ],
    hints=[
        "Stay near the dashed boundary, on its safe side.",
        "The usual α = 0.9 is too much for so few steps. Try about half of it.",
    ],
)

EXERCISES = [momentum_by_hand, momentum_steps, toolbox_momentum, valley_race]
