"""Both launchers, as programs: start.py and `bp-course start`."""

import json
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import tomllib
import urllib.error
from pathlib import Path

import psutil
import pytest
from classroom.launched import fetch, jupyterlab, posix_only
from packaging.requirements import Requirement

from bp_course.classroom import editions
from bp_course.translating.catalogues import read_catalogue

ROOT = Path(__file__).parents[2]


@posix_only
def test_start_opens_the_first_lesson_behind_a_token(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/random.py").write_text("raise SystemExit('a student wrote this')", encoding="utf-8")
    command = [Path(sys.executable).with_name("bp-course"), "start", "mine"]
    with jupyterlab(tmp_path, command) as (_, server):
        lesson = f"{server['url']}api/contents/{editions.FIRST_LESSON}"
        assert json.load(fetch(f"{lesson}?token={server['token']}"))["type"] == "notebook"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            fetch(lesson)
    log = (tmp_path / "log").read_text(encoding="utf-8")
    assert f"/lab/tree/{editions.FIRST_LESSON}?token=" in log
    assert "training may start slowly" in log and "SystemError" not in log


def test_the_warm_up_runs():
    subprocess.run([sys.executable, "-m", "bp_course.warm_up"], check=True)


# start.py's Windows branch runs launch.py's, which runs the real JupyterLab.
AS_ON_WINDOWS = {
    "outer.py": f"""
import os, pathlib, runpy, sys, types
hand_over = runpy.run_path({str(ROOT / "start.py")!r})["hand_over"]
windows = types.SimpleNamespace(**vars(os) | {{"name": "nt"}})
hand_over.__globals__.update(os=windows, ROOT=os.getcwd(), PYTHON=pathlib.Path(sys.executable))
hand_over("inner", *sys.argv[1:])
""",
    "inner.py": """
import sys, types
from bp_course.classroom import cli, launch
launch.sys = types.SimpleNamespace(platform="win32", executable=sys.executable)
sys.exit(cli.main(["start", "mine", *sys.argv[1:]]))
""",
}


@posix_only
def test_ctrl_c_in_the_windows_branches_shuts_jupyterlab_down(tmp_path):
    for name, source in AS_ON_WINDOWS.items():
        (tmp_path / name).write_text(source, encoding="utf-8")
    with jupyterlab(tmp_path, [sys.executable, "outer.py"]) as (launcher, server):
        assert psutil.Process(server["pid"]).parent().ppid() == launcher.pid
        os.killpg(launcher.pid, signal.SIGINT)  # as a console does: to every program in it
        assert launcher.wait() == 0
    log = (tmp_path / "log").read_text(encoding="utf-8")
    assert "Interrupted..." in log and "start.py" not in log and "launch.py" not in log
    assert not psutil.pid_exists(server["pid"])


@pytest.mark.parametrize(
    ("pretend", "words"),
    [
        ("sys.version_info = (3, 15, 0)", "3.11 to 3.14, and this is 3.15"),
        ("sys.version_info = (3, 10, 9)", "3.11 to 3.14, and this is 3.10"),
        ("sys.maxsize = 2**31 - 1", "64-bit"),
    ],
)
def test_a_python_without_wheels_is_refused_before_anything_is_installed(tmp_path, pretend, words):
    shutil.copy(ROOT / "start.py", tmp_path)
    script = f"import runpy, sys; {pretend}; runpy.run_path('start.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and words in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--language", "zh"], ["正在安装", "安装失败", "docs/zh/troubleshooting.md"]),
        (["--language", "zh", "--help"], ["打开课程"]),
        (["updat", "--language=zh"], ["没有“updat”这条命令"]),
    ],
)
def test_start_speaks_chinese_before_anything_is_installed(tmp_path, arguments, words):
    clone = clone_into(tmp_path, "new")
    shutil.copytree(ROOT / "bp_course/locales/zh/messages", clone / "bp_course/locales/zh/messages")
    failing = "import start; start.venv.create = lambda *_, **__: None; start.subprocess.call = lambda *_, **__: 1"
    command = [sys.executable, "-X", "utf8", "-S", "-c", f"{failing}; start.main({arguments})"]
    done = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8")
    assert [word for word in words if word not in done.stdout + done.stderr] == []


def test_start_reads_its_catalogue_as_babel_does():
    start = runpy.run_path(str(ROOT / "start.py"))
    start["choose_language"]("zh")
    expected = {message.id: message.string for message in read_catalogue("zh", "messages/start") if message.id}
    assert expected and expected.items() <= start["translations"].items()


def test_binder_gets_a_notebook_that_accepts_our_jupyterlab():
    """Its base image has an older notebook, which pip would leave in conflict."""
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE))
    assert pins["notebook"].split(".")[1] == pins["jupyterlab"].split(".")[1]  # notebook 7.n is built on JupyterLab 4.n


def test_the_site_is_published_by_actions_on_a_current_node():
    workflow = (ROOT / ".github/workflows/pages.yml").read_text(encoding="utf-8")
    assert min(map(int, re.findall(r"uses: actions/\S+@v(\d+)", workflow))) >= 5


def test_the_manual_names_the_versions_that_start_accepts():
    start = runpy.run_path(str(ROOT / "start.py"))
    versions = "Python {}.{} to {}.{}".format(*start["OLDEST"], *start["NEWEST"])
    assert versions in (ROOT / "docs/install.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def gbk(tmp_path_factory):
    """The variables of a Chinese locale that is not UTF-8."""
    if sys.platform != "linux":
        pytest.skip("builds a locale with glibc's localedef")
    locales = tmp_path_factory.mktemp("locales")
    if not (shutil.which("localedef") and Path("/usr/share/i18n/locales/zh_CN").exists()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("The `locales` package is not installed.")
    subprocess.run(["localedef", "-f", "GBK", "-i", "zh_CN", locales / "zh_CN.GBK"], check=True)
    return {"PATH": os.environ["PATH"], "LOCPATH": str(locales), "LC_ALL": "zh_CN.GBK"}


# Leaves what `pip install -e .` leaves, in UTF-8 as pip does, without the network.
WITHOUT_PIP = """
import start, venv

def pip(command, cwd):
    (packages,) = start.ENVIRONMENT.glob("lib/*/site-packages")
    (packages / "_editable_impl_bp_course.pth").write_text(str(cwd), encoding="utf-8")
    script = start.PYTHON.with_name("bp-course")
    script.write_text(f"#!{start.PYTHON}\\nimport in_the_clone\\n", encoding="utf-8")
    script.chmod(0o755)

start.venv.create = lambda folder, create=venv.create, **_: create(folder, symlinks=True)
start.subprocess.call = pip
start.main(["install"])
"""


def clone_into(parent, name):
    clone = parent / os.fsdecode(name) / "course"
    clone.mkdir(parents=True)
    for file in ("start.py", "requirements.txt", "requirements-dev.txt", "pyproject.toml"):
        shutil.copy(ROOT / file, clone)
    (clone / "without_pip.py").write_text(WITHOUT_PIP, encoding="utf-8")
    (clone / "in_the_clone.py").write_text("print('found')", encoding="utf-8")
    return clone


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_chinese_folder_in_a_gbk_locale(tmp_path, gbk, encoding):
    clone = clone_into(tmp_path, "王小明".encode(encoding))
    for _ in range(2):
        subprocess.run([sys.executable, "without_pip.py"], cwd=clone, env=gbk, check=True)
        assert subprocess.check_output([clone / ".venv/bin/bp-course"], cwd=tmp_path, env=gbk) == b"found\n"
        (pointer,) = clone.glob(".venv/lib/*/site-packages/*.pth")
        pointer.write_text(f"{tmp_path}/王小明/course", encoding="utf-8")  # as version 0.1.0 left it


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_folder_name_that_the_locale_cannot_read_is_refused(tmp_path):
    clone = clone_into(tmp_path, "王小明".encode("gbk"))
    done = subprocess.run([sys.executable, "start.py"], cwd=clone, env={"LC_ALL": "C.UTF-8"}, capture_output=True)
    assert done.returncode == 1 and b"Rename or move it" in done.stderr


@pytest.mark.parametrize(
    ("system", "machine", "absent"),
    [
        ("linux", "x86_64", set()),
        ("darwin", "arm64", set()),
        ("darwin", "x86_64", {"numba"}),
        ("emscripten", "wasm32", {"numba", "jupyterlab"}),
    ],
)
def test_a_package_is_required_only_where_it_exists(system, machine, absent):
    def required(lines):
        platform = {"sys_platform": system, "platform_machine": machine}
        return {each.name for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(platform)}

    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    assert {"numba", "jupyterlab"} - required(declared) == absent
    if system != "emscripten":
        pinned = required((ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()[1:])
        assert required(declared) <= pinned and not pinned & absent
