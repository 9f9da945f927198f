"""A kernel as an LLVM function, and the kernarg bytes that go with it."""

import math
from collections.abc import Iterable, Mapping, Sequence

from rocroller_dialect.core.datatypes import Type, integer
from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import Expr, number, postorder

from .branches import Branch, Guard, arrange, guard_of, is_access, must_be_defined, operands_of
from .operations import Builder, llvm_type, name_of

_Values = dict[Expr, str]


def emit(body: Body) -> str:
    """LLVM gets the workgroup size, the grid's bound, ranges, alignment and `inbounds`."""
    kernel = body.kernel
    assert kernel is not None
    function = _Function(body)
    size = math.prod(kernel.workgroup_size)
    attributes = {
        "amdgpu-flat-work-group-size": f"{size},{size}",
        "amdgpu-max-num-workgroups": ",".join(map(str, kernel.max_workgroups)),
        "amdgpu-implicitarg-num-bytes": "0",
        "uniform-work-group-size": "true",
    }
    parameters = ", ".join(map(_parameter, _slots(body)))
    lines = [
        'target triple = "amdgcn-amd-amdhsa"',
        f'define protected amdgpu_kernel void @"{kernel.name}"({parameters}) #0 !reqd_work_group_size !0 {{',
        "entry:",
        *function.builder.lines,
        "  ret void",
        "}",
        "attributes #0 = { nounwind " + " ".join(f'"{key}"="{value}"' for key, value in attributes.items()) + " }",
        "!0 = !{" + ", ".join(f"i32 {count}" for count in kernel.workgroup_size) + "}",
    ]
    return "\n".join(lines) + "\n"


def pack(body: Body, arguments: Mapping[str, float]) -> bytes:
    """The kernarg segment of `emit(body)`."""
    data = b""
    for argument in _slots(body):
        t = _slot_type(argument)
        data += ((number(arguments[argument.attrs[0]], t).value or 0) & t.mask).to_bytes(t.size, "little")
    return data + bytes(-len(data) % 4)


def _slots(body: Body) -> list[Expr]:
    """The arguments in use, largest first so that nothing is padded."""
    used = set(body.nodes())
    return sorted((argument for argument in body.declared if argument in used), key=lambda a: -_slot_type(a).size)


def _slot_type(argument: Expr) -> Type:
    """A narrow integer travels as 32 bits: that saves LLVM the unpacking, and its range survives lowering."""
    t = argument.type
    return integer(32, t.is_signed) if t.is_integer and t.bits < 32 else t


def _alignment(t: Type) -> int:
    return t.size & -t.size


def _parameter(argument: Expr) -> str:
    slot, facts = _slot_type(argument), "noundef"
    if slot.is_pointer:
        facts += f" align {_alignment(slot.inner)}"
    elif slot.is_integer and argument.high - argument.low < slot.mask:
        facts += f" range(i{slot.bits} {argument.low}, {slot.wrap(argument.high + 1)})"
    return f"{llvm_type(slot)} {facts} %arg.{argument.attrs[0]}"


class _Function:
    """Emits each pure operation in the innermost block that holds all its uses."""

    def __init__(self, body: Body) -> None:
        self.builder, self.label = Builder(), "entry"
        self.positions = {expr: note.position for expr, note in body.notes.items()}
        self.must_be_defined = must_be_defined(body.nodes())
        self._block(arrange(self._in_order(filter(is_access, body.nodes()))), {}, frozenset(), set())

    def _in_order(self, nodes: Iterable[Expr]) -> list[Expr]:
        return sorted(nodes, key=self.positions.__getitem__)

    def _block(self, items: list[Expr | Branch], values: _Values, known: Guard, later: set[Expr]) -> None:
        """`known` holds throughout the block, and `later` is what the code after it is computed from."""
        for n, item in enumerate(items):
            if isinstance(item, Branch):
                self._branch(item, values, known, later | _sources(items[n + 1 :], values))
            else:
                self._compute(operands_of(item), values, known)
                self._access(item, values)

    def _branch(self, branch: Branch, values: _Values, known: Guard, later: set[Expr]) -> None:
        builder, inner = self.builder, set(branch.accesses)
        shared = [expr for expr in _sources([branch], values) & later if inner.isdisjoint(postorder([expr]))]
        self._compute([*branch.guard, *shared], values, known)
        condition = "i1 true"
        for term in self._in_order(branch.guard):
            condition = builder.binary("and", condition, values[term])
        before, then, end = self.label, f"then{len(builder.lines)}", f"end{len(builder.lines)}"
        builder.lines += [f"  br {condition}, label %{then}, label %{end}", f"{then}:"]
        self.label, inside = then, dict(values)
        self._block(branch.body, inside, known | branch.guard, later)
        builder.lines += [f"  br label %{end}", f"{end}:"]
        for load in (access for access in branch.accesses if access.op == "load"):
            t, loaded = llvm_type(load.type), name_of(inside[load])
            values[load] = builder.emit(t, f"phi {t} [{loaded}, %{self.label}], [zeroinitializer, %{before}]")
        self.label = end

    def _compute(self, roots: Iterable[Expr], values: _Values, known: Guard) -> None:
        builder = self.builder
        for expr in self._in_order(_missing(roots, values)):
            if expr.op == "command_arg":
                parameter = f"{llvm_type(_slot_type(expr))} %arg.{expr.attrs[0]}"
                values[expr] = builder.cast("trunc", parameter, llvm_type(expr.type))
            elif expr.op in ("workitem_id", "workgroup_id"):
                axis, count = expr.attrs
                intrinsic = f"@llvm.amdgcn.{expr.op.replace('_', '.')}.{axis}()"
                values[expr] = builder.emit("i32", f"call noundef range(i32 0, {count}) i32 {intrinsic}")
            else:
                is_defined = any(guard <= known for guard in self.must_be_defined[expr])
                values[expr] = builder.pure(expr, [values[arg] for arg in expr.args], not is_defined)

    def _access(self, access: Expr, values: _Values) -> None:
        builder = self.builder
        *_, base, index = operands_of(access)
        element = base.type.inner
        offset = builder.resize(values[index], index.type, 64)
        address = builder.emit(
            llvm_type(base.type), f"getelementptr inbounds [{element.size} x i8], {values[base]}, {offset}"
        )
        t, where = llvm_type(element), f"{address}, align {_alignment(element)}"
        if access.op == "load":
            values[access] = builder.emit(t, f"load {t}, {where}, !noundef !{{}}")
        else:
            builder.lines.append(f"  store {values[access.args[0]]}, {where}")


def _sources(items: Sequence[Expr | Branch], values: _Values) -> set[Expr]:
    """The pure operations that are still to be computed for `items`."""
    accesses = [access for item in items for access in (item.accesses if isinstance(item, Branch) else [item])]
    return _missing([root for access in accesses for root in (*operands_of(access), *guard_of(access))], values)


def _missing(roots: Iterable[Expr], values: _Values) -> set[Expr]:
    found: set[Expr] = set()
    pending = list(roots)
    while pending:
        expr = pending.pop()
        if expr not in values and expr not in found and not is_access(expr):
            found.add(expr)
            pending += expr.args
    return found
