"""The lessons' figures, one module a topic, so that a lesson shows mathematics and no plotting."""

from .fonts import FONTS
from .lines import curves, error_curves
from .still import Picture, picture
from .still import panels as panels

__all__ = ["FONTS", "Picture", "curves", "error_curves", "picture"]
