"""Expressions as an immutable graph, which is what analyses and rewrites work on."""
