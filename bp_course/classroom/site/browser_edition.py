"""Builds the edition that runs in the reader's browser: JupyterLite, with the course's files laid out as in a clone."""

import html
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_NPM_NAME, PYODIDE_KERNEL_PLUGIN_ID

from ...language import ENGLISH, _, locale_of, using_language
from .. import slides
from .pyodide import AT_THE_START, unpack_distribution, write_wheels
from .sources import Course, app_folder

HERE = Path(__file__).parent
CONFIG, DATA = "jupyter-lite.json", "jupyter-config-data"
INSTALLED = Path(sys.prefix, "share/jupyter/labextensions")
EXTENSIONS = [
    *(INSTALLED / name for name in (PYODIDE_KERNEL_NPM_NAME, "@jupyter-widgets/jupyterlab-manager", "anywidget")),
    Path(slides.__file__).with_name("labextensions") / "bp-course-slides",
]
PAGE = {
    "exposeAppInBrowser": True,  # for page.js
    # Each open lesson runs a Python of its own, so a visit does not open again those of the last.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "contentsStorageDrivers": ["asyncStorage"],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": 2,
            "defaultViewers": {"markdown": "Markdown Preview"},
        },
        "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True},
    },
}


def build_browser_edition(course: Course, pyodide: str | None, work: Path) -> Path:
    """Builds it inside the new folder `work`, and returns its folder. `pyodide` is the distribution's archive."""
    built = work / "built"
    for path in map(Path, course.sources):
        if not any(part.startswith(".") for part in path.parts):
            (work / "files" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(course.root / path, work / "files" / path)
    if pyodide:
        unpack_distribution(pyodide, work, work / "static" / "pyodide")  # where JupyterLite looks for one
    _run_jupyterlite(work, built)
    # The addresses are relative to the kernel's script.
    wheels = [f"../../../../{wheel.relative_to(built).as_posix()}" for wheel in write_wheels(built / "wheels")]
    config = json.loads((built / CONFIG).read_bytes())
    kernel = config[DATA].setdefault("litePluginSettings", {}).setdefault(PYODIDE_KERNEL_PLUGIN_ID, {})
    kernel["loadPyodideOptions"] = {"packages": [*AT_THE_START, *wheels]}
    config[DATA] |= PAGE | {"bpCourseSlides": {code: slides.words(code) for code in course.languages}}
    (built / CONFIG).write_text(json.dumps(config), encoding="utf-8")
    shutil.copy(HERE / "page.js", built)
    english = built / app_folder(ENGLISH)
    page, app = (english / "index.html").read_text(encoding="utf-8"), json.loads((english / CONFIG).read_bytes())
    for code in course.languages:
        _add_app(built / app_folder(code), code, page, app)
    return built


def _run_jupyterlite(work: Path, built: Path) -> None:
    settings = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "output_dir": str(built),
        "ignore_sys_prefix": ["federated_extensions"],  # others that are installed, such as nbgrader's, need a server
        "federated_extensions": [str(folder) for folder in EXTENSIONS],
    }
    (work / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": settings}), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=work, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ValueError(
            _("JupyterLite could not build the browser edition:") + f"\n{done.stdout[-1000:]}{done.stderr}"
        )


def _add_app(folder: Path, code: str, page: str, app: dict[str, Any]) -> None:
    """Writes JupyterLite's `page` and its settings `app` into `folder`, in the language `code`."""
    with using_language(code):
        notices = {
            "loading": _("Python is loading. The first visit downloads about 50 MB."),
            "slow": _("Python is still loading. If this does not end, check your connection and reload the page."),
            "folder": _("To run a lesson, open this site from a web server. A browser cannot run it from a folder."),
        }
    locale = {"@jupyterlab/translation-extension:plugin": {"locale": code if code == ENGLISH else locale_of(code)}}
    settings = app[DATA] | {"appUrl": f"/{folder.name}", "settingsOverrides": locale}
    folder.mkdir(exist_ok=True)
    (folder / CONFIG).write_text(json.dumps(app | {DATA: settings}), encoding="utf-8")
    script = f'<script src="../page.js" data-words="{html.escape(json.dumps(notices))}"></script></body>'
    (folder / "index.html").write_text(page.replace("</body>", script), encoding="utf-8")
