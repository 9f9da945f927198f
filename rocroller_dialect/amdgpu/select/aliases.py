"""Which accesses cannot overlap, from the `noalias` promises of the pointers that they start from."""

from ...graph.body import Body
from ...graph.evaluate import restore
from ...graph.expr import Expr, is_copy, postorder

_UNKNOWN: frozenset[Expr | None] = frozenset({None})


def alias_classes(body: Body) -> dict[Expr, int]:
    """Accesses of different classes never overlap. One that has no class may overlap any other."""
    signature = list(body.kernel.signature.values()) if body.kernel else []
    classes = {arg: index + 1 if arg.attrs[3] else 0 for index, arg in enumerate(signature)}
    if not any(classes.values()):
        return {}
    pointers = {access: access.args[access.op == "store"] for access in body.nodes() if access.op in ("load", "store")}
    restored = restore(pointers.values())
    origins: dict[Expr, frozenset[Expr | None]] = {}
    for expr in postorder(restored[pointer] for pointer in pointers.values()):
        if expr.op == "command_arg" and expr.type.is_pointer:
            found: frozenset[Expr | None] = frozenset({expr})
        else:
            found = frozenset().union(*(origins[arg] for arg in expr.args if expr.op != "load"))
            # A pointer may only be added to. One that is loaded or otherwise computed could be any.
            is_offset = is_copy(expr) or expr.op == "add" or (expr.op == "sub" and not origins[expr.args[1]])
            if (
                len(found) > 1
                or (found and not is_offset)
                or (expr.type.is_pointer and not expr.args[:1])
                or (expr.op == "load" and expr.type.is_pointer)
            ):
                found = _UNKNOWN
        origins[expr] = found
    return {
        access: classes[origin]
        for access, pointer in pointers.items()
        for origin in origins[restored[pointer]]
        if origin is not None
    }
