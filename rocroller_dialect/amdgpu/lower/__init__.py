"""Rewrites a graph into operations that the machine has."""
