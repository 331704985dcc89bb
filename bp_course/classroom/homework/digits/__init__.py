"""A programming assignment with hidden tests: the digit classifier of lesson 12, from scratch in NumPy."""

import ast
import inspect
import json
import re
from collections.abc import Callable

from bp_course.language import N_, _

from ..cells import answer_cell, imports_cell, marked_cell, notebook, text_cell
from . import marking, solution

INTRODUCTION = N_("""\
# A digit classifier from scratch

Write a network that reads handwritten digits, with NumPy alone. Lesson 12 derives all that you need.

The network has one hidden layer of tanh units, and a softmax output. Its `parameters` are `[W1, b1, W2, b2]`. \
A weight matrix has the shape (units, inputs), and a bias is a vector. Each row of `X` is a sample, and `labels` holds \
each sample's class, counting from 0. Some classes may be missing from `labels`. The loss and its gradients are \
**sums** over the samples, not means.

The cells after each answer test it. When your work is marked, hidden tests also try other numbers and sizes. Your \
functions may call each other, but one that calls `bp_helpers`, `bp_course`, SciPy or a machine-learning library earns \
nothing. Before you hand in, restart the kernel and run every cell.

Run the next cell first. It loads 1,297 digits to train on and 500 to hold back, and defines what the tests use.""")
IMPORTS = """\
import copy
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from bp_course import datasets"""  # not translated
HELPERS: list[Callable] = [
    marking.from_scratch,
    marking.assert_close,
    marking.split_digits,
    marking.small_network,
    marking.random_network,
    marking.recorded_epoch,
    marking.trained_accuracy,
]
# Each function to write, its task, and the marks of each of its tests.
TASKS: list[tuple[Callable, str, dict[str, int]]] = [
    (
        solution.softmax,
        N_("""\
## 1. Softmax

`Z` has a row of net inputs for each sample. Return the probabilities, in an array of the same shape (1 mark). \
They must also be right for net inputs such as 1000 or −1000 (1 mark)."""),
        {"softmax": 1, "softmax_overflow": 1},
    ),
    (
        solution.cross_entropy,
        N_("""\
## 2. Cross-entropy

`Z` holds the output layer's net inputs, before softmax. Return the cross-entropy, summed over the samples, with the \
natural logarithm (1 mark). It must also be right when the true class's probability is too small for the computer to \
hold (1 mark)."""),
        {"cross_entropy": 1, "cross_entropy_overflow": 1},
    ),
    (
        solution.gradients,
        N_("""\
## 3. Gradients

Find the gradients of the summed cross-entropy by backpropagation. Return `[dW1, db1, dW2, db2]`, each with the shape \
of its parameter, for layers of any size. The output layer earns 2 marks, and the hidden layer 2 more."""),
        {"output_gradients": 2, "hidden_gradients": 2},
    ),
    (
        solution.sgd_epoch,
        N_("""\
## 4. One epoch of mini-batch training

Go through the samples once, in batches of `batch_size`. For each batch, call `gradients(parameters, X_batch, \
labels_batch)`, and take one step of gradient descent with the learning rate `eta`. Do not divide by the batch size. \
Return the new parameters (2 marks). Use the `gradients` that is passed in: the tests pass their own.

Shuffle the samples first, with the NumPy random generator `rng`. Those that are left over make a smaller last batch \
(1 mark)."""),
        {"steps": 2, "batches": 1},
    ),
    (
        solution.accuracy,
        N_("""\
## 5. Accuracy

Return the share of the samples, from 0 to 1, whose largest output is that of their true class (1 mark)."""),
        {"accuracy": 1},
    ),
    (
        solution.train_classifier,
        N_("""\
## 6. Train the classifier

Draw starting weights with `rng`, train on the `X` and `labels` that are passed in, and return the parameters. There \
are 64 inputs and 10 classes. Choose the hidden size, the learning rate, the batch size and the number of epochs \
yourself, so that training takes under 5 seconds. Do not rescale `X`: its pixels are already from 0 to 1, and the \
tests give your network the held-back digits in the same form.

An accuracy of 80% on the held-back digits earns 1 mark, and 95% earns 2 more. The hidden tests train your network \
again, with other digits held back and the classes renumbered. They allow 3 percentage points for chance."""),
        {"learns": 1, "reads_well": 2},
    ),
]


def digits_notebook() -> str:
    """The text of the source notebook, in the language in use."""
    setup = [IMPORTS, *map(_source, HELPERS), "X_train, labels_train, X_test, labels_test = split_digits(0)"]
    cells = [text_cell("introduction", _(INTRODUCTION)), imports_cell("\n\n\n".join(setup))]
    for function, task, tests in TASKS:
        name = function.__name__
        starter = f"def {name}({', '.join(inspect.signature(function).parameters)}):\n    return ..."
        cells += [text_cell(f"{name}-task", _(task)), answer_cell(f"{name}-answer", starter, _source(function))]
        for test, marks in tests.items():
            passed = f"print({_literal(_('The visible test has passed.'))})"
            cells.append(marked_cell(test, marks, f"{_test('visible', test)}\n{passed}", _test("hidden", test)))
    return notebook(cells)


def _test(kind: str, name: str) -> str:
    return f"{_source(getattr(marking, f'{kind}_{name}'))}\n\n\n{kind}_{name}()"


def _source(function: Callable) -> str:
    """The code of `function`, without its docstring, and with its messages in the language in use."""
    code = re.sub(r' *""".*"""\n|  # fmt: skip', "", inspect.getsource(function)).strip()
    return re.sub(r'\b_\(\s*("[^"]*")\s*\)', lambda found: _literal(_(ast.literal_eval(found[1]))), code)


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
