"""Lets a playing lab find out that its frames are reaching the page. Otherwise they pile up on a slow connection."""

from collections.abc import Callable

import ipywidgets

_PRESS_THE_BUTTON = "this.closest('.widget-box').querySelector('button').click()"


class Receipt:
    """A hidden button that the page presses when a request reaches it, and so after every frame sent before it."""

    def __init__(self, on_arrival: Callable[[], object]) -> None:
        self.is_owed = False
        self._on_arrival, self._requests, self._page_answers = on_arrival, 0, False
        self._request, button = ipywidgets.HTML(), ipywidgets.Button()
        button.on_click(self._arrive)
        self.widget = ipywidgets.Box([button, self._request], layout={"display": "none"})
        self.request()  # answered when the lab is first shown

    def request(self) -> None:
        self.is_owed = self._page_answers  # a lab that has never been on a page has nothing to wait for
        self._requests += 1
        self._request.value = f'<style onload="{_PRESS_THE_BUTTON}">/* {self._requests} */</style>'

    def _arrive(self, _: object) -> None:
        self.is_owed, self._page_answers = False, True
        self._on_arrival()
