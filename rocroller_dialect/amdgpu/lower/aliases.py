"""Which accesses cannot overlap, from the `noalias` promises of the pointers that they start from."""

from ...graph.body import Body
from ...graph.evaluate import restore
from ...graph.expr import Expr, is_copy, postorder

_Origins = frozenset[Expr | None]
"""The pointer arguments that a value starts from, with `None` for one that is not known."""
_UNKNOWN: _Origins = frozenset({None})


def alias_classes(body: Body) -> dict[Expr, int]:
    """Accesses of different classes never overlap. One that has no class may overlap any other."""
    signature = list(body.kernel.signature.values()) if body.kernel else []
    classes = {arg: index + 1 if arg.attrs[3] else 0 for index, arg in enumerate(signature)}
    if not any(classes.values()):
        return {}
    pointers = {access: access.args[access.op == "store"] for access in body.nodes() if access.op in ("load", "store")}
    restored = restore(pointers.values())
    origins: dict[Expr, _Origins] = {}
    for expr in postorder(restored[pointer] for pointer in pointers.values()):
        origins[expr] = _origins(expr, origins)
    return {
        access: classes[origin]
        for access, pointer in pointers.items()
        for origin in origins[restored[pointer]]
        if origin is not None
    }


def _origins(expr: Expr, known: dict[Expr, _Origins]) -> _Origins:
    """A pointer may only be added to. One that is loaded or otherwise computed could be any."""
    if expr.op == "command_arg" and expr.type.is_pointer:
        return frozenset({expr})
    if expr.op == "load" or not expr.args:
        return _UNKNOWN if expr.type.is_pointer else frozenset()
    found = frozenset().union(*(known[arg] for arg in expr.args))
    is_offset = is_copy(expr) or expr.op == "add" or (expr.op == "sub" and not known[expr.args[1]])
    return found if not found or (len(found) == 1 and is_offset) else _UNKNOWN
