import pytest
from hypothesis import settings
from matplotlib import font_manager, get_data_path

from bp_course import language
from bp_course.figures import fonts

settings.register_profile("course", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("course")

# The slow kinds of test, by how their paths begin. A single test elsewhere may carry the mark itself.
SLOW = {
    "runs a lesson": ["notebooks/", "tests/exercises/test_lessons.py"],
    "opens a browser": [
        "tests/browser/",
        "tests/site/",
        "tests/classroom/test_in_jupyterlab.py",
        "tests/classroom/test_lesson_links.py",
        "tests/classroom/homework/test_printing.py",
    ],
    "runs programs": [
        "tests/classroom/test_start.py",
        "tests/classroom/test_update.py",
        "tests/classroom/homework/test_assignment.py",
        "tests/translating/test_command.py",
    ],
    "draws many frames": ["tests/labs/"],
    "trains many networks": ["tests/own_data/", "tests/problems/test_contest.py"],
}


def pytest_collection_modifyitems(items):
    beginnings = tuple(path for paths in SLOW.values() for path in paths)
    for item in items:
        if item.nodeid.startswith(beginnings):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def english_afterwards():
    """A test may choose a language, itself or through a command."""
    yield
    language.set_language(language.ENGLISH)


@pytest.fixture
def no_system_fonts(monkeypatch):
    """Leaves Matplotlib only its own fonts and the course's, as on a bare machine."""
    manager = font_manager.fontManager
    own = [font for font in manager.ttflist if font.fname.startswith((get_data_path(), fonts.CHINESE_FONT_FILE))]
    monkeypatch.setattr(manager, "ttflist", own)
    manager._findfont_cached.cache_clear()
    fonts._families_for.cache_clear()
    yield
    manager._findfont_cached.cache_clear()
    fonts._families_for.cache_clear()
