"""Which accesses cannot overlap, from the `noalias` promises of the pointers that they start from."""

from ...core.operators import Effect
from ...graph.body import Body
from ...graph.expr import INPUTS, Expr, is_copy, postorder
from ...graph.nodes import Access, CommandArg

_Origins = frozenset[Expr | None]
"""The pointer arguments that a value starts from, with `None` for one that is not known."""
_UNKNOWN: _Origins = frozenset({None})


def alias_classes(body: Body) -> dict[Expr, int]:
    """Accesses of different classes never overlap. One that has no class may overlap any other."""
    signature = list(body.kernel.signature.values()) if body.kernel else []
    classes = {
        arg: index + 1 if isinstance(arg, CommandArg) and arg.noalias else 0 for index, arg in enumerate(signature)
    }
    if not any(classes.values()):
        return {}
    accesses = [access for access in body.nodes() if isinstance(access, Access)]
    origins: dict[Expr, _Origins] = {}
    for expr in postorder((access.pointer for access in accesses), edges=INPUTS):
        origins[expr] = _origins(expr, origins)
    return {access: classes[origin] for access in accesses for origin in origins[access.pointer] if origin is not None}


def _origins(expr: Expr, known: dict[Expr, _Origins]) -> _Origins:
    """A pointer may only be added to. One that is loaded or otherwise computed could be any."""
    if isinstance(expr, CommandArg) and expr.type.is_pointer:
        return frozenset({expr})
    if expr.has(Effect.READS) or not expr.inputs:
        return _UNKNOWN if expr.type.is_pointer else frozenset()
    found = frozenset().union(*(known[arg] for arg in expr.inputs))
    is_offset = not expr.args or is_copy(expr) or expr.op == "add" or (expr.op == "sub" and not known[expr.args[1]])
    return found if not found or (len(found) == 1 and is_offset) else _UNKNOWN
