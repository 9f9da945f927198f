"""LLVM IR for the pure operations of the benchmark's kernels. A value is its type and its name: `i32 %v7`."""

import math

import numpy as np

from rocroller_dialect.core.datatypes import I1, Type
from rocroller_dialect.core.errors import UnsupportedError
from rocroller_dialect.graph.expr import Expr

_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}


def llvm_type(t: Type) -> str:
    if t.is_pointer:
        return "ptr addrspace(1)"
    return f"<{t.count} x {llvm_type(t.scalar)}>" if t.is_vector else _FLOATS.get(t.name, f"i{t.bits}")


def _type_of(value: str) -> str:
    return value.rpartition(" ")[0]


def name_of(value: str) -> str:
    return value.rpartition(" ")[2]


def _sign(t: Type) -> str:
    return "s" if t.is_signed else "u"


class Builder:
    """Collects the lines of a function's body."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def emit(self, type_: str, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {instruction}")
        return f"{type_} {name}"

    def binary(self, opcode: str, a: str, b: str | int) -> str:
        return self.emit("i1" if "cmp" in opcode else _type_of(a), f"{opcode} {a}, {name_of(str(b))}")

    def cast(self, opcode: str, a: str, type_: str) -> str:
        return a if _type_of(a) == type_ else self.emit(type_, f"{opcode} {a} to {type_}")

    def call(self, intrinsic: str, *args: str) -> str:
        """Calls an intrinsic whose result has the type of its first argument."""
        return self.emit(_type_of(args[0]), f"call {_type_of(args[0])} @llvm.{intrinsic}({', '.join(args)})")

    def select(self, condition: str, a: str, b: str) -> str:
        return self.emit(_type_of(a), f"select {condition}, {a}, {b}")

    def resize(self, a: str, source: Type, bits: int) -> str:
        return self.cast("trunc" if bits < source.bits else "sext" if source.is_signed else "zext", a, f"i{bits}")

    def pure(self, expr: Expr, args: list[str], may_be_undefined: bool) -> str:
        """The value of an operation that is neither an argument, an id nor an access."""
        t = llvm_type(expr.type)
        source = expr.args[0].type if expr.args else expr.type
        match expr.op:
            case "constant":
                return self.cast("bitcast", f"i{expr.type.bits} {expr.value}", t)
            case "select":
                return self.select(*args)
            case "cmp" if source.is_float:
                return self.binary("fcmp une" if expr.attrs[0] == "ne" else f"fcmp o{expr.attrs[0]}", *args)
            case "cmp":
                sign = "" if expr.attrs[0] in ("eq", "ne") else _sign(source)
                return self.binary(f"icmp {sign}{expr.attrs[0]}", *args)
            case "convert":
                return self._convert(args[0], source, expr.type)
            case "reinterpret":
                return self.cast("bitcast", args[0], t)
            case "concatenate" if len(args) == expr.type.count:
                whole = f"{t} poison"
                for index, part in enumerate(args):
                    whole = self.emit(t, f"insertelement {whole}, {part}, i32 {index}")
                return whole
            case "to_scalar":
                return self.call("amdgcn.readfirstlane", args[0])
            case "bitfield_extract":
                offset, width = expr.attrs
                at_top = self.binary("shl", args[0], source.bits - offset - width)
                field = self.binary("ashr" if source.is_signed else "lshr", at_top, source.bits - width)
                return self._convert(field, source, expr.type)
            case "div" | "rem" if expr.type.is_integer:
                # Division by zero is undefined behaviour to LLVM, so a divisor that may legally be zero is replaced.
                a, b = args
                if may_be_undefined:
                    b = self.select(self.binary("icmp eq", b, 0), f"{t} 1", b)
                return self.binary(_sign(source) + expr.op, a, b)
        value = self._float(expr, args) if expr.type.is_float else self._integer(expr, args)
        if value is None:
            raise UnsupportedError(f"the LLVM baseline has no {expr.op} of {expr.type}")
        return value

    def _convert(self, a: str, source: Type, result: Type) -> str:
        t = llvm_type(result)
        if result is I1:
            return self.binary("fcmp une" if source.is_float else "icmp ne", a, "zeroinitializer")
        if source.is_float and result.is_float:
            return self.cast("fpext" if source.bits < result.bits else "fptrunc", a, t)
        if source.is_float:
            # HIP's `(int)x`. The instruction saturates by itself, where `fptosi.sat` would cost 7 to 14 more.
            return self.emit(t, "freeze " + self.cast(f"fpto{_sign(result)}i", a, t))
        return self.cast(f"{_sign(source)}itofp", a, t) if result.is_float else self.resize(a, source, result.bits)

    def _integer(self, expr: Expr, args: list[str]) -> str | None:
        t, bits = expr.type, expr.type.bits
        match expr.op:
            case "add" | "sub" | "mul" | "and" | "or" | "xor":
                return self.binary(expr.op, *args)
            case "min" | "max":
                return self.call(_sign(t) + expr.op, *args)
            case "neg":
                return self.binary("sub", f"i{bits} 0", args[0])
            case "not":
                return self.binary("xor", args[0], -1)
            case "mul_add":
                return self.binary("add", self.binary("mul", args[0], args[1]), args[2])
            case "mul_hi":
                product = self.binary("mul", *(self.resize(arg, t, 2 * bits) for arg in args))
                return self.cast("trunc", self.binary("lshr", product, bits), f"i{bits}")
            case "shl" | "lshr" | "ashr":
                amount = self.binary("and", self.resize(args[1], expr.args[1].type, bits), bits - 1)
                return self.binary("lshr" if expr.op == "ashr" and not t.is_signed else expr.op, args[0], amount)
            case "bitfield_combine":
                source_offset, offset, width = expr.attrs
                mask = (1 << width) - 1 << offset
                field = self.resize(self.binary("lshr", args[0], source_offset), expr.args[0].type, bits)
                placed = self.binary("and", self.binary("shl", field, offset), mask)
                return self.binary("or disjoint", placed, self.binary("and", args[1], t.mask - mask))
        return None

    def _float(self, expr: Expr, args: list[str]) -> str | None:
        t = llvm_type(expr.type)
        match expr.op:
            case "add" | "sub" | "mul" | "div":
                return self.binary(f"f{expr.op}", *args)
            case "min" | "max":
                return self.call(f"{expr.op}imumnum", *args)
            case "neg":
                return self.emit(t, f"fneg {args[0]}")
            case "mul_add":
                return self.call("fma", *args)
            case "exp" if t == "float":
                # HIP's `__expf`: the bare instruction.
                return self.call(
                    "amdgcn.exp2", self.binary("fmul", args[0], repr(float(np.float32(math.log2(math.e)))))
                )
        return None
