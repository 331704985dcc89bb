import pytest
from hypothesis import settings

from bp_course import language

settings.register_profile("course", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("course")


@pytest.fixture(autouse=True)
def english_afterwards():
    """A test may choose a language, itself or through a command."""
    yield
    language.set_language(language.ENGLISH)
