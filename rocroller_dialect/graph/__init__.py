"""Expressions as an immutable graph, which is what analyses and rewrites work on."""

from . import control, nodes  # noqa: F401  (each operator must have its class before a node is made)
