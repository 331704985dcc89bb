"""A Jupyter server extension that opens pages rendered, and shows the menus in the language of the lesson.

It changes only JupyterLab's defaults, in the server's memory. A user's own settings come first and are not written to.
The language is read from the address, so the launchers, a Binder link and a hub's link need nothing more.
"""

from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.web import RequestHandler

from bp_course.language import ENGLISH, locale_of

from .editions import language_of_lesson


def _defaults(server: ServerApp, plugin: str) -> dict[str, Any]:
    """What JupyterLab read from `overrides.json` for `plugin`. Its handlers share this, and consult it each time."""
    request = HTTPServerRequest("GET", url_path_join(server.base_url, "lab/api/settings"))
    arguments = server.web_app.find_handler(request).handler_kwargs
    return arguments.get("overrides", {}).setdefault(f"@jupyterlab/{plugin}-extension:plugin", {})


def _follow_lesson(server: ServerApp, address: str) -> None:
    if language := language_of_lesson(address):
        _defaults(server, "translation")["locale"] = language if language == ENGLISH else locale_of(language)


def _set_defaults(server: ServerApp) -> None:
    _defaults(server, "docmanager").setdefault("defaultViewers", {}).setdefault("markdown", "Markdown Preview")
    _follow_lesson(server, server.default_url)
    earlier_hook = server.web_app.settings.get("page_config_hook")  # JupyterHub has one

    def on_page_load(handler: RequestHandler, page: dict[str, Any]) -> dict[str, Any]:
        _follow_lesson(server, handler.request.path)
        return earlier_hook(handler, page) if earlier_hook else page

    server.web_app.settings["page_config_hook"] = on_page_load


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    IOLoop.current().add_callback(_set_defaults, server)  # JupyterLab is loaded after this extension
