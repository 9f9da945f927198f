"""Factories for xDSL's registries, which import nothing until they are called."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy(module: str, name: str) -> Callable[[], Any]:
    """A function that gives `name` from a module of this package, such as `rewrites.simplify`."""
    return lambda: getattr(import_module(f".{module}", __package__), name)
