"""Rewrites of the expression graph: the rule notation, its driver, and a file for each transformation."""
