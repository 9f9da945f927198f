"""The folders read as the pipeline: each imports only from those before it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "rocroller_dialect"
LAYERS = ["core", "ops", "graph", "rewrites", "amdgpu", "driver", "checks", "builder", "formats", "cli"]
EXCEPTIONS = {("ops/traits.py", "rewrites")}
"""The hook through which xDSL's `canonicalize` finds our rules."""


def imported_modules(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(statement, ast.ImportFrom):
            module = resolve_name("." * statement.level + (statement.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in statement.names)
        elif isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)


def imports_from(folder, others):
    """Each file of the folder that imports from one of the others, with that."""
    return {
        (path.relative_to(PACKAGE).as_posix(), other)
        for path in (PACKAGE / folder).rglob("*.py")
        for module in imported_modules(path)
        for other in others
        if module.startswith(f"rocroller_dialect.{other}.")
    }


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    assert imports_from(layer, LAYERS[LAYERS.index(layer) + 1 :]) - EXCEPTIONS == set()


def test_the_imports_are_seen():
    assert ("graph/lift.py", "ops") in imports_from("graph", ["ops"])


def test_the_simulator_shares_no_table_with_the_back_end():
    assert imports_from("checks/simulator", ["amdgpu", "rewrites", "graph"]) == set()


def test_the_evaluator_does_not_share_the_lifting():
    assert imports_from("checks/evaluator", ["graph.lift", "rewrites", "amdgpu"]) == set()
