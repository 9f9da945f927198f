"""Fixtures that tests of several areas share."""

from support.hip import hip  # noqa: F401
