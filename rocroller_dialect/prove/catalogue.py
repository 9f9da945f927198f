"""Finds every rule of the compiler, by importing the packages that have any."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from ..rewrites.driver import RuleSet
from ..rewrites.rule import Rewrite, Rule

_ROOT = __name__.partition(".")[0]
_PACKAGES = ("rewrites", "optimize", "amdgpu.select")


def _within(thing: object) -> Iterator[Rule | Rewrite]:
    if isinstance(thing, Rule | Rewrite):
        yield thing
    elif isinstance(thing, RuleSet | list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            yield from _within(item)
    elif isinstance(thing, type) and isinstance(rules := getattr(thing, "rules", None), RuleSet):
        yield from rules


@cache
def all_rules() -> list[Rule | Rewrite]:
    """In the order of their names."""
    found: list[Rule | Rewrite] = []
    for package in (import_module(f"{_ROOT}.{name}") for name in _PACKAGES):
        modules = [import_module(module.name) for module in walk_packages(package.__path__, f"{package.__name__}.")]
        found += [rule for module in (package, *modules) for thing in vars(module).values() for rule in _within(thing)]
    return sorted(dict.fromkeys(found), key=lambda rule: rule.name)
