"""A progress bar for notebooks. It appears only when work turns out to be long, and leaves nothing behind."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from bp_course.language import _

DELAY_SECONDS = 1.0
REDRAW_SECONDS = 0.2

_inside_a_bar = ContextVar("inside_a_bar", default=False)


def _in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")  # a script should not pay for importing it
    return hasattr(ipython and ipython.get_ipython(), "kernel")


@contextmanager
def progress_bar(total: int, label: str, show: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function to call with each amount of work done, out of `total`. `label` stands before the bar.

    With `show=False` there is no bar. Bars inside this one stay hidden either way.
    """
    show = show and not _inside_a_bar.get() and _in_a_notebook()
    next_redraw = time.monotonic() + DELAY_SECONDS
    done = 0
    handle: Any = None

    def advance(amount: int = 1) -> None:
        nonlocal done, handle, next_redraw
        done += amount
        if not show or time.monotonic() < next_redraw:
            return
        from IPython.display import display

        # nbval ignores an empty output and its updates. With tqdm, a lesson's test would depend on the machine's speed.
        handle = handle or display({}, raw=True, display_id=True)
        count = _("{done:,} of {total:,}").format(done=done, total=total)
        bar = f'{html.escape(label)} <progress value="{done}" max="{total}"></progress> {count}'
        handle.update({"text/html": bar}, raw=True)
        next_redraw = time.monotonic() + REDRAW_SECONDS

    token = _inside_a_bar.set(True)
    try:
        yield advance
    finally:
        _inside_a_bar.reset(token)
        if handle is not None:
            handle.update({}, raw=True)
