"""Every operation on every type, as kernels that hold all the cases of one operand type, and the refusals."""

import math
import random
from functools import cache
from typing import NamedTuple

import numpy as np

from rocroller_dialect.core.datatypes import (
    BF16,
    BUFFER,
    EIGHT_BIT_FLOATS,
    F16,
    F32,
    F64,
    FP4,
    FP6,
    FP8,
    I1,
    I32,
    INTEGERS,
    SCALARS,
    SI8,
    SI16,
    SI64,
    UI8,
    UI16,
    UI32,
    UI64,
    Kind,
    Type,
    vector,
)
from rocroller_dialect.core.operators import FIELDS, OPERATORS
from rocroller_dialect.core.semantics.floats import FORMATS, decode, encode
from support.operations import sample

HOST_ONLY = ("magic_multiple", "magic_shifts", "magic_shift_and_sign")
"""Refused on a value that only the GPU knows."""

VECTORS = (
    *(vector(4, t) for t in (F16, SI8, FP8)),
    *(vector(2, t) for t in (BF16, F32, F64, SI16, UI16, UI64)),
    vector(3, UI16),
    vector(8, FP4),
    vector(4, FP6),
    BUFFER,
)
TYPES = (*SCALARS.values(), *VECTORS)
_VECTOR_RESULTS = (F16, BF16, F32, UI8, FP8, FP4)

TURNS = 7
"""No more than the runs of a type, which are two for each target: so each variant has its turn."""

_SAME_TYPE = {"$T : T": "%a", "$T, $T : T": "%a, %b", "$T, $T, $T : T": "%a, %b, %c"}


class Case(NamedTuple):
    op: str
    text: str
    """What follows the operation's name. `%a`, `%b` and `%c` have the walked type, and `%d` is `%b` but never 0."""
    result: Type


def _takes(op, t):
    row = OPERATORS[op]
    return (t.scalar if row.elementwise else t).kind in row.kinds


def _conversions(t):
    for scalar in _VECTOR_RESULTS if t.is_vector else SCALARS.values():
        u = vector(t.count, scalar) if t.is_vector else scalar
        yield Case("convert", f"%a : {t} to {u}", u)
        if scalar.is_float and not t.is_vector:
            yield Case("convert", f"%a saturate : {t} to {u}", u)
    if t is F32:
        yield from (Case("sr_convert", f"%a, %n : f32 to {u}", u) for u in EIGHT_BIT_FLOATS)


def _bits(t):
    if t.kind in Kind.WORD or t is BUFFER:
        for offset, width in ((0, 3), (t.bits // 2 - 1, min(t.bits // 2, 30))):
            for u in (SI64, F32):
                yield Case("bitfield_extract", f"%a offset {offset} width {width} : {t} to {u}", u)
            yield Case("bitfield_combine", f"%n, %a src_offset 2 dst_offset {offset} width {width} : ui32, {t}", t)
    if t is not I1:
        twice = vector(2 * t.count, t.scalar)
        yield Case("concatenate", f"%b, %a : ({t}, {t}) -> {twice}", twice)
    same_size = vector(1, t) if t.bits % 8 else vector(t.size, UI8)
    yield Case("reinterpret", f"%a : {t} to {same_size}", same_size)
    if t.is_vector:
        yield Case("element", f"%a[{t.count - 1}] : {t}", t.inner)


def _candidates(t):
    for op, row in OPERATORS.items():
        if row.form in _SAME_TYPE and op not in (*HOST_ONLY, "to_scalar") and (op != "random_number" or t is UI32):
            yield Case(op, f"{'%a, %d' if op in ('div', 'rem') else _SAME_TYPE[row.form]} : {t}", t)
    for op in ("shl", "lshr", "ashr"):
        yield Case(op, f"%a, %n : {t}, ui32", t)
        yield Case(op, f"%a, %b : {t}, {t}", t)
    yield Case("add_shl", f"%a, %b, %n : {t}, ui32", t)
    yield Case("shl_add", f"%a, %n, %b : {t}, ui32", t)
    predicates = FIELDS["predicate"].choices if t.kind in Kind.NUMBER else ("eq", "ne")
    yield from (Case("cmp", f"{predicate}, %a, %b : {t}", I1) for predicate in predicates)
    yield Case("select", f"%p, %a, %b : {t}", t)
    yield Case("assume", f"%a in [{t.min}, {t.max}] : {t}", t)
    yield Case("bit_width", f"%a : {t}", UI32)
    yield Case("shuffle", f"%a, %n : {t}", t)
    yield Case("shuffle", f"%a, %five : {t}", t)
    yield Case("to_scalar", f"%first : {t}", t)
    yield from (Case("wave_reduce", f"{combiner}, %c : {t}", t) for combiner in FIELDS["combiner"].choices)
    yield from _conversions(t)
    yield from _bits(t)


@cache
def cases(t):
    return [case for case in _candidates(t) if case.op == "concatenate" or _takes(case.op, t)]


def share(t, turn):
    """Every operation of `t`, but of one with many variants, such as `convert`, those whose turn it is."""
    by_op = {}
    for case in cases(t):
        by_op.setdefault(case.op, []).append(case)
    return [case for group in by_op.values() for case in group[turn % min(len(group), TURNS) :: TURNS]]


def _landmarks(t):
    """Where a float type, an integer type or a rounding between them changes its behaviour."""
    ends = [decode(bits, u) for u, form in FORMATS.items() for bits in (1, 1 << form.fraction_bits, form.largest)]
    ties = [2.0**power * (1 + 2.0**-bits) for bits in (4, 8, 11, 24) for power in (0, 26, 58)]
    numbers = [0.0, 0.5, 1.0, 65520.0, 464.0, 248.0, math.inf, *ends, *ties, *(u.max + 1.0 for u in INTEGERS)]
    if t.is_float:
        codes = [encode(sign * number, t) for number in numbers for sign in (1, -1)]
    else:
        codes = [sign * int(number) for number in numbers if number <= 2.0**t.bits for sign in (1, -1)]
    return sorted({(code + step) & t.mask for code in codes for step in (-1, 0, 1)})


def _values(t, count, rng):
    if t.bits <= 8:
        pool = list(range(1 << t.bits))
    else:
        pool = _landmarks(t)
        while len(pool) < count:
            pool.append(encode(rng.gauss(0, 1) * 4 ** rng.randint(-3, 5), t) if t.is_float else sample(t, rng))
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(count)]


def _carrier(t):
    """The vector in which an operand is loaded: it has junk above the operand, if that is not whole words."""
    scalar = UI8 if t is I1 else t.scalar
    return vector(math.lcm(t.bits, 32, scalar.bits) // scalar.bits, scalar)


def operands(t, count, seed=0):
    """`count` rows of `%a`, then of `%b`, then of `%c`, as words. Sums over `%c` are mostly finite."""
    rng, carrier = random.Random(f"{t} {seed}"), _carrier(t)
    columns = [_values(carrier.inner, 3 * count, rng) for _ in range(carrier.count)]
    for column in columns if t.scalar.kind is Kind.FLOAT else ():
        tame = range(2 * count + count // 4, 3 * count)
        column[tame.start :] = [encode(rng.gauss(0, 1) * 4 ** rng.randint(-3, 3), t.scalar) for _ in tame]
    rows = b"".join(carrier.join(list(row)).to_bytes(carrier.size, "little") for row in zip(*columns))
    return np.frombuffer(rows, np.uint32).copy()


def _operand(name, t, index, element):
    carrier = _carrier(t)
    words = vector(carrier.words, I32)
    yield f"%{name}.words = rrexpr.load %in[{index}] : !rrexpr.ptr<{words}>, ui32"
    yield f"%{name}.all = rrexpr.reinterpret %{name}.words : {words} to {carrier}"
    parts = [f"%{name}.{i}" for i in range(t.count)]
    for i, part in enumerate(parts):
        yield f"{part} = rrexpr.element %{name}.all[{(i + element * t.count) % carrier.count}] : {carrier}"
    if t is I1:
        yield f"%{name} = rrexpr.bitfield_extract {parts[0]} offset 0 width 1 : ui8 to i1"
    else:
        yield f"%{name} = rrexpr.concatenate {', '.join(parts)} : ({', '.join([t.scalar.name] * t.count)}) -> {t}"


def _divisor(t):
    if t.scalar.kind not in Kind.INT:
        yield f"%d = rrexpr.select %p, %b, %c : {t}"
        return
    yield f"%one = rrexpr.constant 1 : {t}"
    if t.is_vector:
        yield f"%d = rrexpr.or %b, %one : {t}"
    else:
        yield f"%zero = rrexpr.constant 0 : {t}"
        yield f"%is_zero = rrexpr.cmp eq, %b, %zero : {t}"
        yield f"%d = rrexpr.select %is_zero, %one, %b : {t}"


def _stored(t):
    """The type in which a result is stored: whole bytes."""
    return UI8 if t is I1 else t if t.bits % 8 == 0 else vector(4 * t.count, t.scalar)


def kernel(t, chosen, uniform, size, groups):
    """The text of a kernel with cases of `t`, its buffers, and how many rows of operands it reads."""
    items, rows = size * groups, groups if uniform else size * groups
    lines = [
        f'%in = rrexpr.command_arg "in" : !rrexpr.ptr<{vector(_carrier(t).words, I32)}>',
        '%words = rrexpr.command_arg "words" : !rrexpr.ptr<ui32>',
        "%item = rrexpr.workitem_id x : ui32",
        "%group = rrexpr.workgroup_id x : ui32",
        *(f"%{name} = rrexpr.constant {n} : ui32" for name, n in (("size", size), ("rows", rows), ("five", 5))),
        f"%items = rrexpr.constant {items} : ui32",
        "%at0 = rrexpr.mul_add %group, %size, %item : ui32",
        f"%row1 = rrexpr.add {(row := '%group' if uniform else '%at0')}, %rows : ui32",
        "%row2 = rrexpr.add %row1, %rows : ui32",
        f"%n = rrexpr.load %words[{row}] : !rrexpr.ptr<ui32>, ui32",
        "%p = rrexpr.bitfield_extract %n offset 9 width 1 : ui32 to i1",
        *_operand("a", t, row, 0),
        *_operand("b", t, "%row1", 1),
        *_operand("c", t, "%row2", 0),
        *_operand("first", t, "%group", 0),
        *_divisor(t),
    ]
    counts = {}
    for number, case in enumerate(chosen):
        value, u = f"%r{number}", _stored(case.result)
        lines.append(f"{value} = rrexpr.{case.op} {case.text}")
        if case.result is I1:
            lines.append(f"{value}.u = rrexpr.convert {value} : i1 to ui8")
        elif u is not case.result:
            lines.append(f"{value}.u = rrexpr.concatenate {', '.join([value] * 4)} : {(case.result,) * 4} -> {u}")
        out, place = "%out." + _label(u), counts.setdefault(u, 0)
        if not place:
            lines.append(f'{out} = rrexpr.command_arg "{_label(u)}" : !rrexpr.ptr<{u}>')
        if place == max(counts.values()):
            lines.append(f"%at{place + 1} = rrexpr.add %at{place}, %items : ui32")
        counts[u] += 1
        lines.append(f"rrexpr.store {value}{'.u' * (u is not case.result)}, {out}[%at{place}] : !rrexpr.ptr<{u}>, ui32")
    header = f"rrexpr.kernel @walk workgroup_size [{size}, 1, 1] max_workgroups [{groups}, 1, 1] {{"
    buffers = {_label(u): f"zeros:{count * items}" for u, count in counts.items()}
    return "\n".join([header, *lines, "}"]), buffers | {"words": f"random:{rows}"}, rows


def _label(t):
    return f"{t.count}x{t.scalar}" if t.is_vector else t.name
