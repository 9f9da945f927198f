"""Finds every rule of the compiler, so that none has to be registered to be proved."""

import ast
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rule

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("rewrites", "amdgpu/lower", "amdgpu/select")


def _files() -> list[Path]:
    return sorted(path for package in _PACKAGES for path in (_ROOT / package).rglob("*.py"))


def _within(thing: object) -> Iterator[Rule]:
    if isinstance(thing, Rule):
        yield thing
    elif isinstance(thing, RuleSet | list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            yield from _within(item)
    elif isinstance(thing, type):
        yield from _within(getattr(thing, "rules", None))


@cache
def all_rules() -> list[Rule]:
    """Those that a module or a pass holds, in the order of their names."""
    names = (".".join(path.relative_to(_ROOT.parent).with_suffix("").parts) for path in _files())
    modules = (import_module(name.removesuffix(".__init__")) for name in names)
    found = (rule for module in modules for thing in vars(module).values() for rule in _within(thing))
    return sorted(dict.fromkeys(found), key=lambda rule: rule.name)


def names_in_source(*constructors: str) -> list[str]:
    """The names that calls of these give, with `*` for a part that is computed."""
    nodes = (node for path in _files() for node in ast.walk(ast.parse(path.read_bytes())))
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") in constructors)
    names = (call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args[:1] for call in calls)
    return sorted(
        {"".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in name) for name in names} - {"*"}
    )


def plain_rewrites() -> list[str]:
    """The names of the rewrites in plain code. They are read from the source, since some are made for each target."""
    return names_in_source("Rewrite", "rewrite")
