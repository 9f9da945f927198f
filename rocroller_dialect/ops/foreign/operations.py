"""Operations of other dialects: xDSL's own where it can take them, and else kept as they are."""

from collections.abc import Iterable
from functools import lru_cache

from xdsl.dialects.builtin import AffineMapAttr, UnregisteredOp
from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation
from xdsl.traits import SymbolUserOpInterface

_NEWER_PROPERTIES = frozenset({
    "alignment", "arg_attrs", "fastmath", "isExact", "known_block_size", "known_grid_size", "nontemporal",
    "overflowFlags", "private_attrib_attrs", "targets", "upper_bound", "workgroup_attrib_attrs",
})  # fmt: skip
"""Hints and promises, which a pass may ignore. As attributes they leave the operation xDSL's; MLIR reads them back."""


@lru_cache(maxsize=4096)
def kept_class(name: str) -> type[Operation]:
    """The class for an operation that is kept as it is. No pass of xDSL's touches it, and it prints generically."""
    # xDSL's own `dialect_name` refuses a name with no dot, which MLIR allows.
    members = {"name": name, "dialect_name": classmethod(lambda _: name.partition(".")[0])}
    return type("KeptOp", (UnregisteredOp.with_name(name),), members)


def sort_properties(op: Operation) -> None:
    """Makes properties of the attributes that xDSL takes as such, and attributes of the hints that it lacks."""
    if isinstance(op, IRDLOperation):
        known = op.get_irdl_definition().properties.keys()
        for name in [name for name in op.attributes if name in known]:
            op.properties[name] = op.attributes.pop(name)
        for name in [name for name in op.properties if name in _NEWER_PROPERTIES - known]:
            op.attributes[name] = op.properties.pop(name)


def keep_unverifiable(module: Operation, operations: Iterable[Operation]) -> None:
    """Replaces those that xDSL's verifier refuses. It knows an older MLIR, so they may well be valid."""
    _keep_refused(op for op in operations if op is not module)
    if any(isinstance(op, UnregisteredOp) and op.get_attr_or_prop("sym_name") for op in module.walk()):
        # xDSL sees no symbol that is kept, nor any within it.
        _keep_refused(op for op in module.walk() if _is_upstream(op) and op.has_trait(SymbolUserOpInterface))


def _keep_refused(operations: Iterable[Operation]) -> None:
    pending = {op: None for op in operations if not isinstance(op, UnregisteredOp)}
    while refused := dict.fromkeys(op for op in pending if _is_misprinted(op) or not _verifies(op)):
        for op in refused:
            del pending[op]
            # Operations check the class of their terminators, and terminators that of their parent.
            related = [block.last_op for region in op.regions for block in region.blocks]
            related.append(op.parent_op() if op.next_op is None else None)
            pending |= {other: None for other in related if other and _is_upstream(other) and other not in refused}
            _keep(op)


def _is_upstream(op: Operation) -> bool:
    return not isinstance(op, UnregisteredOp) and op.dialect_name() not in ("builtin", "rrexpr", "rrgpu")


def _is_misprinted(op: Operation) -> bool:
    """In the subscripts of an access, xDSL prints the first symbol as the first dimension."""
    subscripts = op.properties.get("map")
    is_access = op.name.startswith("affine.") and op.name.endswith(("load", "store"))
    return is_access and isinstance(subscripts, AffineMapAttr) and subscripts.data.num_symbols > 0


def _verifies(op: Operation) -> bool:
    try:
        op.verify_()  # Where this fails within `verify`, that prints the whole module.
        op.verify(verify_nested_ops=False)
    except Exception:  # Some of xDSL's verifiers raise `Exception` itself.
        return False
    return True


def _keep(op: Operation) -> None:
    block = op.parent
    assert block is not None
    kept = kept_class(op.name).create(
        operands=op.operands,
        result_types=op.result_types,
        properties=op.properties,
        attributes=op.attributes,
        location=op.location,
        successors=op.successors,
        regions=[op.detach_region(region) for region in op.regions],
    )
    block.insert_op_before(kept, op)
    for old, new in zip(op.results, kept.results):
        new.name_hint = old.name_hint
        old.replace_all_uses_with(new)
    block.erase_op(op)
