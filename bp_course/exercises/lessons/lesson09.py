"""Lesson 09: size, overfitting and forgetting."""

from bp_course.exercises import Expression, Function, Mistake, Numbers

from .common import brackets

EXERCISES = [
    Function(
        name="new_hidden_biases",
        title="find the bug",
        task=r"""
            This update has the second fault of the C program. `b1` and `delta1` each hold one number for each hidden
            unit. It should make one step of gradient descent, with the gradient (3.5). Mend it.
        """,
        starter="""
            def new_hidden_biases(b1, delta1, learning_rate):
                return b1 - learning_rate * delta1[0]
        """,
        solution="""
            def new_hidden_biases(b1, delta1, learning_rate):
                return b1 - learning_rate * delta1
        """,
        cases=lambda rng: [(*rng.normal(size=(2, units)), rng.uniform(0.1, 0.9)) for units in (3, 4, 10)],
        returns=["new_b1"],
        updates={"new_b1": "b1"},
        mistakes=[
            Mistake(
                "Combining the δs suits one shared bias. But each unit has its own bias and its own δ: see (3.5).",
                {"* delta1": "* np.sum(delta1)"},
                {"* delta1": "* np.mean(delta1)"},
            ),
            Mistake("The sign is flipped: δ is ∂E/∂z, so the step subtracts it. See (1.3).", {"b1 - ": "b1 + "}),
            Mistake(
                "Every bias still moves by one unit's δ. Each needs its own: see (3.5).",
                {"* delta1": "* delta1[:1]"},
                {"* delta1": "* delta1[1]"},
                {"* delta1": "* delta1[-1]"},
            ),
        ],
        hints=["Print the result for b1 = [0, 0, 0]. Can the three biases ever differ?", "∂E/∂bⱼ = δⱼ, for each j."],
    ),
    Numbers(
        name="parameter_count",
        title="count the parameters",
        task="""
            A network's **parameters** are its weights and biases. With 9 inputs and 1 output, the rule $2m + 1$ asks
            for a 9-19-1 network. How many parameters does it have? And a 9-3-1 network? Compare both with our
            150 training samples.
        """,
        starter='parameter_count = {"with_19": ..., "with_3": ...}',
        solution="""
            def count(inputs, hidden, outputs):
                return hidden * (inputs + 1) + outputs * (hidden + 1)

            parameter_count = {"with_19": count(9, 19, 1), "with_3": count(9, 3, 1)}
        """,
        tolerance=1e-9,
        meanings={"with_19": "the count for 9-19-1", "with_3": "the count for 9-3-1"},
        mistakes=[
            Mistake(
                "Those are the weights alone. Every hidden unit and the output unit have a bias too.",
                {"(inputs + 1)": "inputs", "(hidden + 1)": "hidden"},
            ),
            Mistake("The output unit has a bias too.", {"(hidden + 1)": "hidden"}),
        ],
        hints=["A unit has one weight for each unit below it, and one bias.", "Each hidden unit has 9 + 1."],
        afterword="The larger network has more parameters than there are samples.",
    ),
    Expression(
        name="decayed_weight",
        title="why it is called decay",
        task=r"""
            Let $g = \partial E/\partial w$. Take one step of plain gradient descent, with rate $\eta$, on the penalised
            error (9.2). Write the new value of the weight $w$.
        """,
        starter='w_, g_, eta_, lambda_ = sp.symbols("w g eta lambda")\ndecayed_weight = ...',
        steps="""
            The penalty ½λw² has the derivative λw, so the whole gradient is g + λw.
            One step gives w − η(g + λw). Collect the terms in w: (1 − ηλ)w − ηg.
        """,
        solution="""
            w_, g_, eta_, lambda_ = sp.symbols("w g eta lambda")
            decayed_weight = (1 - eta_ * lambda_) * w_ - eta_ * g_
        """,
        ranges={"w": (-2, 2), "g": (-2, 2)},
        mistakes=[
            Mistake("The 2 from the square cancels the ½ in (9.2).", {"eta_ * lambda_": "2 * eta_ * lambda_"}),
            Mistake(
                "The L2 penalty is part of the gradient, so η multiplies it too: see (1.3).",
                {"eta_ * lambda_": "lambda_"},
            ),
            Mistake("That makes the weight grow. Descent subtracts λw as well as g.", {"1 - eta_": "1 + eta_"}),
            Mistake(
                "Put brackets round the whole gradient, g + λw, before you take −η times it.",
                {"- eta_ * lambda_": "+ lambda_"},
            ),
            brackets("1 - eta_ * lambda_"),
            Mistake("That is the step Δw. Add it to w.", {"(1 - eta_": "(-eta_"}),
            Mistake("The gradient of the L2 penalty, λw, is missing: see (9.2).", {" - eta_ * lambda_": ""}),
            Mistake(
                "The step needs the gradient of the L2 penalty, λw, not the penalty ½λw² itself.",
                {"eta_ * lambda_": "eta_ * lambda_ * w_ / 2"},
            ),
        ],
        hints=["Differentiate ½λw² with respect to w, and add that to g.", "The new weight is w − η × that sum."],
        afterword="Each step first shrinks the weight by the factor 1 − ηλ. A weight stays large only if E needs it.",
    ),
    Numbers(
        name="early_stop",
        title="stop by hand",
        task="""
            After epochs 1 to 10 the validation errors would be 9, 6, 7, 5, 4, 6, 5, 7, 3, 8. With a patience of 3,
            after which epoch does training stop, and which epoch's network is kept?
        """,
        starter='early_stop = {"stops_after": ..., "keeps": ...}',
        solution="""
            best = 5  # 4 is the lowest so far, and epochs 6, 7 and 8 do not beat it
            early_stop = {"stops_after": best + 3, "keeps": best}
        """,
        meanings={"stops_after": "the last epoch that is run", "keeps": "the epoch whose network is returned"},
        mistakes=[
            Mistake("The last network is not the best. Go back to the lowest error.", {'"keeps": best': '"keeps": 8'}),
            Mistake(
                "Training has stopped before epoch 9, so its 3 is never seen.",
                {'"keeps": best': '"keeps": 9'},
                {"best + 3": "10", '"keeps": best': '"keeps": 9'},
            ),
            Mistake("A patience of 3 waits three whole epochs after the best one.", {"best + 3": "best + 2"}),
            Mistake("Epoch 4 sets a new best, and the count starts again.", {"best = 5": "best = 2"}),
        ],
        hints=[
            "Go along the list, and count the epochs since the lowest value so far. Stop when the count is 3.",
            "Each new lowest value sets the count back to 0. The best network is kept, not the last.",
        ],
        afterword="A little more patience would have found the 3. More patience costs more epochs.",
    ),
]
