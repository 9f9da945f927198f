"""Finds a function in a module."""

from xdsl.ir import Block, Operation

from ..core.errors import Error, suggest
from .places import place_of


def find_function(module: Operation, name: str) -> Block:
    """The body of `func.func @name`. Lifted, its last root is the `func.return`."""
    functions = {getattr(op.properties["sym_name"], "data", ""): op for op in module.walk() if op.name == "func.func"}
    if name not in functions:
        raise Error(f"there is no func.func @{name}{suggest(str(name), functions)}")
    if len(functions[name].regions[0].blocks) != 1:
        raise Error(f"@{name} must have a body of one block", place_of(functions[name]))
    return functions[name].regions[0].block
