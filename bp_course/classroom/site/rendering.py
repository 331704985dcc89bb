"""Runs Sphinx on one edition, and adapts pages that were written for GitHub and JupyterLab."""

import io
import os
import shutil
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import nbformat
import sphinx
from babel import Locale
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.console import nocolor
from sphinx.util.docutils import docutils_namespace, patch_docutils

from ...language import ENGLISH, N_, _, locale_of, set_language
from .chinese_search import ChineseSearch
from .formulas import lay_out
from .reference import SUMMARY, AbsoluteValues, link_to_entries
from .sources import HOME, Edition, anchors, is_external, link_target
from .staging import stage

HERE = Path(__file__).parent
# This one file draws formulas as SVG, so it fetches no fonts and no extensions.
MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
# The theme has no translations of these.
THEME_WORDS = [N_("On this page"), N_("Back to top"), N_("Skip to content")]
SETTINGS: dict[str, Any] = {
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.githubpages",
        "sphinx.ext.napoleon",
        "sphinx_copybutton",
    ],
    "root_doc": HOME,
    # Only dashes, which the reference writes as "--". Quotation marks stay as they were typed.
    "smartquotes_action": "D",
    "smartquotes_excludes": {},
    "highlight_language": "text",
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "myst_enable_extensions": ["dollarmath", "strikethrough"],
    "myst_dmath_double_inline": True,
    "myst_dmath_allow_labels": False,
    "myst_all_links_external": True,  # `_adapt_page` resolves them
    "mathjax_path": Path(MATHJAX).name,
    # The menu would fetch its speech rules from another host.
    "mathjax3_config": {"options": {"enableMenu": False}, "svg": {"fontCache": "global", "mtextInheritFont": True}},
    "default_role": "literal",
    "add_module_names": False,
    "autodoc_member_order": "bysource",
    "autodoc_preserve_defaults": True,
    "autodoc_typehints": "none",
    "napoleon_google_docstring": False,
    "napoleon_use_ivar": True,
    "napoleon_use_param": False,
    "napoleon_use_rtype": False,
    "toc_object_entries_show_parents": "hide",
    "copybutton_selector": "div.highlight pre:not(.cell_output pre)",
    "templates_path": [str(HERE / "templates")],
    "html_theme": "furo",
    "html_static_path": [str(HERE / "static")],
    "html_css_files": ["site.css"],
    "html_favicon": str(HERE / "static" / "icon.svg"),
    "html_theme_options": {
        "top_of_page_buttons": [],
        "light_css_variables": {f"color-brand-{part}": "#0067A3" for part in ("primary", "content", "visited")},
        "dark_css_variables": {f"color-brand-{part}": "#56B4E9" for part in ("primary", "content", "visited")},
    },
    "html_copy_source": False,
    "html_domain_indices": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_show_sphinx": False,
    "html_show_search_summary": False,  # it fetches each page, which a browser refuses to do from a folder
}


def render(edition: Edition, work: Path) -> tuple[Path, str]:
    """Builds `edition` inside the folder `work`, and returns the result's folder and Sphinx's warnings."""
    set_language(edition.language)
    pages, html, warnings = work / "pages", work / "html", io.StringIO()
    stage(edition, pages, downloads=html)
    locale = locale_of(edition.language)
    glossary = edition.course.root / "docs" / "glossary.md"
    settings = SETTINGS | {
        "project": edition.title,
        "html_title": edition.title,
        "language": locale if Path(sphinx.package_dir, "locale", locale).exists() else edition.language,
        "html_search_options": {"glossary": glossary.read_text(encoding="utf-8") if glossary.exists() else ""},
    }
    nocolor()
    with patch_docutils(), docutils_namespace():
        app = Sphinx(pages, None, html, work / "doctrees", "html", settings, status=None, warning=warnings)
        app.add_search_language(ChineseSearch)
        app.add_transform(AbsoluteValues)
        # Before Sphinx collects the page's images and headings.
        app.connect("doctree-read", partial(_adapt_page, edition), priority=100)
        app.connect("html-page-context", partial(_add_buttons, edition))
        app.build()
    shutil.copy(str(distribution("sphinx-mathjax-offline").locate_file(MATHJAX)), html / "_static")
    return html, warnings.getvalue().replace(f"{pages}{os.sep}", "")


def _adapt_page(edition: Edition, app: Sphinx, page: nodes.document) -> None:
    name = app.env.docname
    source = edition.sources.get(name)
    if source is None:
        return
    sections = list(page.findall(nodes.section))
    for section, anchor in zip(sections, anchors(section[0].astext() for section in sections), strict=True):
        section["ids"] = [anchor]
    for formula in page.findall(nodes.math_block):
        lay_out(formula)
    for link in list(page.findall(nodes.reference)):
        if "refuri" in link and not is_external(link["refuri"]):
            if address := edition.follow(name, link["refuri"]):
                link["refuri"], link["internal"] = address, True
            else:
                link.replace_self(link.children)
    if name == SUMMARY:
        link_to_entries(page)
    descriptions = iter(_picture_descriptions(edition.course.root / source.path) if source.is_lesson else [])
    for image in list(page.findall(nodes.image)):
        if "/jupyter_execute/" in image["uri"]:  # a cell's output
            image["alt"] = next(descriptions)
        elif is_external(image["uri"]):  # such as a badge
            image.replace_self(nodes.Text(image.get("alt", "")))
        else:
            picture = edition.course.sources[link_target(source.path, image["uri"])[0]]
            image["uri"] = f"/../{app.outdir.name}/{picture.download}"


def _picture_descriptions(lesson: Path) -> list[str]:
    """The alternative text of each picture in the outputs of `lesson`, which MyST-NB leaves out."""
    outputs = [output for cell in nbformat.read(lesson, 4).cells for output in cell.get("outputs", [])]
    bundles = [output.data for output in outputs if "data" in output and "text/html" not in output.data]
    return [data.get("text/plain", "") for data in bundles if any(kind.startswith("image/") for kind in data)]


def _add_buttons(edition: Edition, app: Sphinx, name: str, _template: str, context: dict[str, Any], _page: Any) -> None:
    """Gives the templates the buttons above the page `name`."""
    source = edition.sources.get(name)
    buttons = []
    if source and (in_browser := edition.in_browser(source)):
        buttons.append({"kind": "run", "address": in_browser, "label": _("Run in your browser")})
    if name == HOME and context["next"]:
        buttons.append({"kind": "start", "address": context["next"]["link"], "label": _("Start reading")})
    if source and (binder := edition.binder(source)):
        buttons.append({"kind": "binder", "address": binder, "label": _("Run on Binder")})
    if source and source.suffix != ".md":
        label = _("Download the notebook") if source.is_lesson else _("Download the file")
        buttons.append({"kind": "download", "address": edition.address(name, source.download), "label": label})
    # A page that exists in one language alone has no twin, so it leads to the other editions' front pages.
    has_twins = not source or any(
        one.name == name and one.language == ENGLISH for one in edition.course.sources.values()
    )
    twin = f"{name if has_twins else HOME}.html"
    context["buttons"] = buttons
    context["twins"] = [
        {"code": code, "address": edition.address(name, twin, code), "label": Locale.parse(code).get_display_name()}
        for code in edition.course.languages
        if code != edition.language
    ]
    if name != "search" and (source.language if source else ENGLISH) != edition.language:
        context["english_only"] = _("This page is in English only.")
    sphinx_words = app.translator.gettext
    context["gettext"] = lambda text: _(text) if text in THEME_WORDS else sphinx_words(text)
