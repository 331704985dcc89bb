"""What the lessons use and a learner need not read: training, labs, exercises, figures and data."""

import sys

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if sys.platform == "emscripten":
    from .on_demand import install

    install()
