"""Each printed key, against a calculation that starts from the closed-book sheet and shares no code with it."""

import html
import math
import re
from decimal import Decimal

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from bp_course import set_language
from bp_course.classroom.cli import main
from bp_course.classroom.homework import write_sheets
from bp_course.questions import KINDS, page_for

STUDENTS = st.text(min_size=1, max_size=20)
FUNCTIONS = {
    "σ": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}
# The words of the sheet that name the layers' activations.
UNITS = {
    "Every unit is a logistic sigmoid": ["σ", "σ"],
    "Every unit has the activation function tanh": ["tanh", "tanh"],
    "hidden units are ReLUs, and the output unit is linear": ["relu", "linear"],
    "hidden unit is a logistic sigmoid, and the output unit is linear": ["σ", "linear"],
    "softmax layer": ["softmax"],
}


def printed(folder, students, seed=0, questions=KINDS, closed_book=True):
    """The pages of the sheets and of the key, without the students' names."""
    pages = (path.read_text(encoding="utf-8") for path in write_sheets(students, folder, seed, questions, closed_book))
    return [re.sub(r"(?s)<b>.*?</b>", "", text).replace("−", "-").split("<section>")[1:] for text in pages]


def words(page):
    return html.unescape(re.sub(r"<.*?>", "", page.replace("</text>", " ")))


def answers(page):
    return [float(value) for value in re.findall(r'<td class="blank">(.*?)</td>', page)]


def value_of(name, text):
    return float(re.search(rf"{name} = (-?\d+(\.\d+)?)", text)[1])


def read_diagram(page):
    """The weights, by which circles each arrow joins, then the biases, inputs and targets."""
    centres = np.array(re.findall(r'<circle cx="(\d+)" cy="(\d+)"', page), dtype=float)
    columns = [centres[centres[:, 0] == across] for across in np.unique(centres[:, 0])]
    weights = [np.zeros((len(columns[n + 1]), len(columns[n]))) for n in range(len(columns) - 1)]
    for *ends, weight in re.findall(r'd="M(\d+) (\d+) L(\d+) (\d+)"[^>]*><text [^>]*>(.*?)<', page):
        x0, y0, _x1, y1 = map(float, ends)
        layer = [column[0, 0] for column in columns].index(x0)
        to, origin = (np.abs(columns[n][:, 1] - y).argmin() for n, y in [(layer + 1, y1), (layer, y0)])
        weights[layer][to, origin] = float(weight)
    b, x, t = (np.array(re.findall(rf">{letter}[₁₂₃]? = (.*?)</text>", page), dtype=float) for letter in "bxt")
    return weights, np.split(b, [len(weights[0])])[: len(weights)], x, t


def by_finite_differences(sheet):
    """Every blank of a training question, in the key's order."""
    text, (weights, biases, x, t) = words(sheet), read_diagram(sheet)
    (names,) = [names for phrase, names in UNITS.items() if phrase in text]
    assert ("natural logarithm" if names == ["softmax"] else "half the sum of the squared residuals") in text
    eta, alpha = value_of("η", text), value_of("α", text) if "two steps" in text else 0

    def forward():
        values, a = [], x
        for W, b, name in zip(weights, biases, names, strict=True):
            z = W @ a + b
            a = FUNCTIONS[name](z)
            values += [*z, *([*np.exp(z), np.exp(z).sum()] if name == "softmax" else []), *a]
        return [*values, -t @ np.log(a) if names == ["softmax"] else np.sum((a - t) ** 2) / 2]

    def slope(array, index):
        errors, start = [], array[index]
        for array[index] in (start + 1e-6, start - 1e-6):
            errors.append(forward()[-1])
        array[index] = start
        return (errors[0] - errors[1]) / 2e-6

    layers = list(zip(weights, biases, strict=True))[::-1]
    places = [(array, index) for layer in layers for array in layer for index in np.ndindex(array.shape)]
    values, steps = [], np.zeros(len(places))
    for _step in range(2 if alpha else 1):
        values += forward() + [slope(b, j) for _W, b in layers for j in range(len(b))]  # ∂E/∂b is ∂E/∂z
        slopes = np.array([slope(*place) for place in places])
        steps = alpha * steps - eta * slopes
        for (array, index), gradient, step in zip(places, slopes, steps, strict=True):
            array[index] += step
            values += [gradient, step, array[index]]
    return values


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "stability"])
@settings(max_examples=20)
@given(student=STUDENTS, seed=st.integers())
def test_a_key_agrees_with_finite_differences(tmp_path_factory, kind, student, seed):
    (sheet,), (key,) = printed(tmp_path_factory.mktemp("sheets"), [student], seed, kind)
    allowed = 0.000051 if kind == "sigmoid" else 0.0005
    np.testing.assert_allclose(answers(key), by_finite_differences(sheet), atol=allowed, rtol=0)


@settings(max_examples=10)
@given(student=STUDENTS, seed=st.integers())
def test_the_stability_key_agrees_with_sympy_and_with_simulation(tmp_path_factory, student, seed):
    (sheet,), (key,) = printed(tmp_path_factory.mktemp("sheets"), [student], seed, "stability")
    text, w = words(sheet), sp.symbols("w1 w2")
    error = sp.sympify(re.search(r"E = (.*? w2²)", text)[1].replace(" w", "*w").replace("²", "**2"))
    gradient = sp.lambdify(w, [error.diff(weight) for weight in w])
    start, eta, alpha = np.array([value_of("w1", text), value_of("w2", text)]), value_of("η", text), value_of("α", text)

    def run(eta, alpha, steps):
        weights, step = start, 0
        for _step in range(steps):
            step = alpha * step - eta * np.array(gradient(*weights))
            weights = weights + step
        return weights

    def is_stable(eta, alpha):
        return np.abs(run(eta, alpha, 1200)).max() < np.abs(run(eta, alpha, 600)).max() + 1e-100

    *curvatures, plain, with_momentum, r1, r2, w1, w2, least = answers(key)
    assert curvatures == pytest.approx([float(error.diff(weight, 2)) for weight in w])
    for limit, momentum in [(plain, 0), (with_momentum, alpha)]:
        assert is_stable(limit - 0.0001, momentum) and not is_stable(limit + 0.0001, momentum)
    assert [r1, r2, w1, w2] == pytest.approx([*run(eta, 0, 1) / start, *run(eta, 0, 2)], abs=0.000051)
    assert 0 < least < 1 and is_stable(eta, least + 0.001) and not is_stable(eta, least - 0.001)


@settings(max_examples=15)
@given(student=STUDENTS, seed=st.integers())
def test_each_printed_line_gives_its_printed_answer(tmp_path_factory, student, seed):
    _sheets, keys = printed(tmp_path_factory.mktemp("sheets"), [student], seed)
    calculator = {**FUNCTIONS, "exp": math.exp, "ln": math.log}
    for kind, key in zip(KINDS, keys, strict=True):
        cells = re.sub("</?span>", "", key)
        lines = re.findall(r'<td class="working">(.*?) =</td><td class="blank">(.*?)</td>', cells)
        assert len(lines) == len(answers(key)) > 0
        known = {"1", "2", *re.findall(r"\d[\d.]*\d|\d", words(re.sub(r"<td.*?</td>", "", key)))}
        for working, answer in lines:
            result = eval(working.replace("×", "*").replace("²", "**2"), calculator)
            assert abs(result - float(answer)) < 0.0000501, working
            if kind != "sigmoid":  # each number is given, or is an answer above
                assert set(re.findall(r"[\d.]+", working)) <= known | {"0"}, working
            known.add(answer.lstrip("-"))


@given(student=STUDENTS, seed=st.integers(), kind=st.sampled_from(KINDS[1:]))
def test_no_question_is_degenerate(student, seed, kind):
    lines = page_for(kind, student, seed).lines
    sizes = [abs(line.answer) for line in lines]
    assert sizes.count(0) == (10 if kind == "relu" else 0)
    assert all(Decimal("0.002") <= size < 40 for size in sizes if size)
    hidden = [line.answer for line in lines if line.symbol.startswith("z^(1)")]
    assert all(0.0999 < abs(z) <= 2.5 for z in hidden)
    if kind == "relu":
        assert min(hidden) < 0 < max(hidden)


def class_of_300(kind):
    """Each student's page, with its answers by symbol. Of two blanks with one symbol, the first is kept."""
    pages = (page_for(kind, f"Student {n}", 77) for n in range(300))
    return [(page, {line.symbol: float(line.answer) for line in reversed(page.lines)}) for page in pages]


def is_accepted(value, answer):
    return abs(round(value, 4) - answer) < 0.00051


def test_the_cross_entropy_is_accepted_however_the_probabilities_were_found():
    for _page, key in class_of_300("softmax"):
        z = np.array([key[f"z^(1)_{k}"] for k in (1, 2, 3)])
        label = np.argmin([key[f"δ^(1)_{k}"] for k in (1, 2, 3)])
        for powers in (np.exp(z), np.exp(z - z.max()).round(4)):
            assert is_accepted(-math.log(round(powers[label] / powers.sum(), 4)), key["E"])


def test_the_least_momentum_is_accepted_from_the_rounded_limit_and_is_not_a_given_number():
    for page, key in class_of_300("stability"):
        text = " ".join(part.heading for part in page.parts)
        assert is_accepted(value_of("η", text) / key["η_max"] - 1, key["α_min"])
        assert not is_accepted(value_of("α", text), key["α_min"])


def test_sending_deltas_back_along_the_wrong_weights_is_never_accepted():
    for page, key in class_of_300("two-outputs"):
        (_W1, W2), *_rest = read_diagram(page.diagram.replace("−", "-"))
        a, above, below = (np.array([key[f"{name}_{j}"] for j in (1, 2)]) for name in ("a", "δ^(2)", "δ^(1)"))
        assert all(map(is_accepted, W2.T @ above * a * (1 - a), below))
        assert not all(map(is_accepted, W2 @ above * a * (1 - a), below))


@pytest.mark.parametrize("kind", ["tanh", "two-outputs"])
def test_the_hidden_units_differ(kind):
    assert all(key["a_1"] != key["a_2"] for _page, key in class_of_300(kind))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "stability"])
def test_a_closed_book_sheet_explains_the_letters_of_its_diagram(tmp_path, kind):
    (sheet,), _keys = printed(tmp_path, ["Ann"], questions=kind)
    units = re.findall(r">([ay][₁₂₃]?)</text>", sheet)
    blanks = re.findall(r"\b([ay]\d?)\xa0=", words(sheet))
    assert set(blanks) == {unit.translate(str.maketrans("₁₂₃", "123")) for unit in units}
    assert "A target is marked t." in words(sheet)


@pytest.mark.parametrize("kind", KINDS)
def test_a_class_of_500_gets_500_questions(kind):
    assert len({tuple(line.answer for line in page_for(kind, f"学生{n}", 0).lines) for n in range(500)}) == 500


def test_exams_that_were_handed_out_keep_their_key():
    """Any change to a draw, or to what counts as fair, would give a teacher a key for other numbers."""
    totals = {kind: str(sum(line.answer for line in page_for(kind, "张三", 1).lines)) for kind in KINDS[1:]}
    assert totals == {
        "tanh": "1.6059",
        "relu": "3.3380",
        "two-outputs": "0.1631",
        "momentum": "1.9768",
        "softmax": "1.5912",
        "stability": "12.8420",
    }


@pytest.mark.parametrize(
    ("kind", "total"),
    [
        ("sigmoid-0.3", "472.3425"),
        ("sigmoid", "671.9293"),
        ("tanh", "220.6728"),
        ("relu", "351.1055"),
        ("two-outputs", "573.2302"),
        ("momentum", "299.3185"),
        ("softmax", "2855.8921"),
        ("stability", "4214.2392"),
    ],
)
def test_a_whole_class_keeps_its_key(kind, total):
    """A change to what counts as fair may affect only a few students."""
    assert sum(line.answer for page, _key in class_of_300(kind) for line in page.lines) == Decimal(total)


def test_a_chance_match_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "bp_course.classroom.homework.sheets.page_for", lambda kind, _name, seed: page_for(kind, "", seed)
    )
    with pytest.raises(ValueError, match="Ann and Bo.*another seed"):
        write_sheets(["Ann", "Bo"], tmp_path)
    assert not any(tmp_path.iterdir())


def test_numbers_depend_on_neither_the_class_nor_the_other_questions_nor_the_form(tmp_path):
    _sheets, together = printed(tmp_path / "all", ["Bo", "Ann"])
    for kind, key in zip(KINDS, together[len(KINDS) :], strict=True):
        _sheets, (alone,) = printed(tmp_path / kind, ["Ann"], questions=kind, closed_book=False)
        assert answers(alone) == answers(key)


@pytest.mark.parametrize("closed_book", [False, True])
def test_a_sheet_shows_no_answer_and_a_closed_book_no_formula(tmp_path, closed_book):
    for sheet in printed(tmp_path, ["Ann"], closed_book=closed_book)[0]:
        assert not re.search(r"\d\.\d{3}", words(sheet))
        assert bool(re.search(r"Σ|exp|η λ|½|-η", words(sheet))) != closed_book


def test_chinese_pages_have_the_same_numbers_and_no_english(tmp_path):
    _sheets, english = printed(tmp_path / "en", ["张三"], closed_book=False)
    set_language("zh")
    sheets, keys = printed(tmp_path / "zh", ["张三"], closed_book=False)
    assert list(map(answers, keys)) == list(map(answers, english))
    latin = set(re.findall(r"[A-Za-z]{3,}", words("".join(sheets + keys).replace("<", " <"))))
    assert latin <= {"exp", "tanh", "max", "min", "ReLU", "softmax", "sigmoid"}
    for language, tag in [("en", "en"), ("zh", "zh-CN")]:
        assert f'<html lang="{tag}">' in (tmp_path / language / "sheets.html").read_text(encoding="utf-8")


def test_the_manuals_exam_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text("姓名\n张三\n李四\n", encoding="utf-8")
    options = "--seed 9052 --questions relu momentum stability --closed-book --language zh"
    assert main(["sheets", "class.csv", "exam", *options.split()]) == 0
    assert capsys.readouterr().out.startswith("学生共 2 名")
    for path in write_sheets(["张三", "李四"], "python", 9052, ["relu", "momentum", "stability"], closed_book=True):
        assert (tmp_path / "exam" / path.name).read_bytes() == path.read_bytes()


def test_kinds_may_be_typed_loosely(tmp_path):
    sheets, _keys = printed(tmp_path, ["Ann"], questions=["ReLU,two_outputs", "relu"])
    assert [re.search("<h1>(.*?) <", sheet)[1] for sheet in sheets] == [
        "Exam: one step with ReLU",
        "Exam: one step with two outputs",
    ]


@pytest.mark.parametrize("questions", [[], "", ["tanh", "adam"]])
def test_an_unknown_kind_is_refused(tmp_path, questions):
    with pytest.raises(ValueError, match="Choose questions from sigmoid, tanh"):
        write_sheets(["Ann"], tmp_path, questions=questions)
