"""Shows an open lesson as slides. The work is done in the page, by the JupyterLab extension in `labextensions/`.

That extension is plain JavaScript, with no build step. This module is the server extension that gives it its words.
"""

from jupyter_server.serverapp import ServerApp

from bp_course.language import _, languages, pgettext, using_language


def words(language: str) -> dict[str, str]:
    """The labels of the slides' buttons, in `language`."""
    with using_language(language):
        return {
            "slides": _("Slides"),
            "start": _("Show this notebook as slides"),
            "previous": _("Previous slide"),
            "next": _("Next slide"),
            "section": pgettext("of a lesson", "Section"),
            "running": _("Running the cells…"),
            "leave": _("Leave the slides"),
        }


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    page = server.web_app.settings.setdefault("page_config_data", {})
    page["bpCourseSlides"] = {language: words(language) for language in languages()}
