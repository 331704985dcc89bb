"""The traffic forecast of lesson 06: the published script, its repairs, and the means to judge a forecast."""

from .problems.traffic import *  # noqa: F403
