"""Every operation, type and target, with uniform and with per-lane operands: assembled, simulated and compared.

The variants of an operation take turns. With RR_WALK=all, each runs everywhere, which takes five times as long.
"""

import os
import random

import numpy as np
import pytest
from support import walk
from support.kernels import ROOT, check, kernel
from support.tools import assemble

import rocroller_dialect as rr
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.core.datatypes import SI32, UI32
from rocroller_dialect.core.matrices import products
from rocroller_dialect.core.operators import OPERATORS
from rocroller_dialect.core.semantics.floats import encode
from rocroller_dialect.core.targets import TARGETS

GROUPS = 2
PRODUCTS = ("matrix_multiply", "scaled_matrix_multiply")


def run(text, target, groups, args):
    runner = Runner(text, target)
    assemble(runner.compiled.assembly, target)
    return runner.run(runner.prepare(args, groups))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("uniform", [False, True], ids=["per-lane", "uniform"])
@pytest.mark.parametrize("t", walk.TYPES, ids=str)
def test_walk(t, uniform, target):
    turn = list(TARGETS).index(target) + len(TARGETS) * uniform
    chosen = walk.cases(t) if os.environ.get("RR_WALK") == "all" else walk.share(t, turn)
    text, buffers, rows = walk.kernel(t, chosen, uniform, 64, GROUPS)
    done = run(text, target, GROUPS, buffers | {"in": walk.operands(t, rows, turn)})
    assert done.unchecked < 64 * GROUPS * t.count


def test_the_walk_leaves_out_no_operation():
    walked = {case.op for t in walk.TYPES for case in walk.cases(t)}
    computing = {name for name, row in OPERATORS.items() if "$" in row.form and not row.effects}
    assert computing - walked == {
        *walk.HOST_ONLY,
        *PRODUCTS,
        "scaled_convert",
        "assume_noalias",
    }  # These have their own.
    for t in walk.TYPES:
        assert {case for turn in range(2 * len(TARGETS)) for case in walk.share(t, turn)} == set(walk.cases(t))


@pytest.mark.parametrize("op", walk.HOST_ONLY)
def test_magic_constants_are_refused_on_the_gpu(op):
    t, result = {"magic_multiple": (UI32, UI32), "magic_shifts": (UI32, SI32)}.get(op, (SI32, UI32))
    body = f"""
        %p = rrexpr.command_arg "p" : !rrexpr.ptr<{result}>
        %d = rrexpr.reinterpret %i : ui32 to {t}
        %m = rrexpr.{op} %d : {t}
        rrexpr.store %m, %p[%i] : !rrexpr.ptr<{result}>, ui32"""
    with pytest.raises(rr.Error, match=f"rrexpr.{op} on {t}.*only the host"):
        rr.compile(kernel(body), target="gfx942")


def product_lines(number, product, scaled, addend="%c"):
    a, b, c = product.operand_types
    lines = [
        f'%{name}p{number} = rrexpr.command_arg "{name}{number}" : !rrexpr.ptr<{t}>'
        for name, t in zip("abc", (a, b, c))
    ]
    lines += [
        f"%{name}{number} = rrexpr.load %{name}p{number}[%i] : !rrexpr.ptr<{t}>, ui32"
        for name, t in zip("abc", (a, b, c))
    ]
    lines.append(f"%zero{number} = rrexpr.constant {'0.0' if c.inner.is_float else 0} : {c}")
    operands = f"%a{number}, %b{number}, {addend}{number}" + ", %scale_a, %scale_b" * scaled
    lines.append(f"%d{number} = rrexpr.{PRODUCTS[scaled]} {operands} shape {list(product.shape)} : {a}, {b}, {c}")
    return [*lines, f"rrexpr.store %d{number}, %cp{number}[%i] : !rrexpr.ptr<{c}>, ui32"]


def small_numbers(t, rng):
    """Their sums are exact, in whatever order."""
    numbers = [0, 1, 2, 3] if t.inner.name.startswith("u") else [-2, -1, 0, 1, 3]
    codes = [encode(number, t.inner) if t.inner.is_float else number for number in numbers]
    rows = b"".join(t.join(rng.choices(codes, k=t.count)).to_bytes(t.size, "little") for _ in range(64))
    return np.frombuffer(
        rows, f"{'i' if t.inner.is_signed else 'f' if t.inner.name in ('f16', 'f32', 'f64') else 'u'}{t.inner.size}"
    ).copy()


SCALES = """
    %scales = rrexpr.command_arg "scales" : !rrexpr.ptr<vector<2xf8E8M0FNU>>
    %both = rrexpr.load %scales[%i] : !rrexpr.ptr<vector<2xf8E8M0FNU>>, ui32
    %scale_a = rrexpr.element %both[0] : vector<2xf8E8M0FNU>
    %scale_b = rrexpr.element %both[1] : vector<2xf8E8M0FNU>
"""


@pytest.mark.parametrize("target", TARGETS)
def test_every_matrix_product(target):
    rng = random.Random(target)
    forms = [(p, scaled) for p in products(TARGETS[target]) for scaled in range(1 + p.takes_scales)]
    lines, args = [SCALES], {"scales": np.array(rng.choices(range(125, 130), k=128), np.uint8)}
    for number, (product, scaled) in enumerate(forms):
        lines += product_lines(number, product, scaled, "%c" if number % 3 else "%zero")
        args |= {f"{name}{number}": small_numbers(t, rng) for name, t in zip("abc", product.operand_types)}
    assert run(kernel("\n".join(lines)), target, 1, args).unchecked == 0


def test_a_product_that_the_target_lacks_names_those_that_have_it():
    wmma = products(TARGETS["gfx1201"])[0]
    with pytest.raises(rr.Error, match=r"gfx942 has no matrix_multiply .*xf16.* it is on gfx1200, gfx1201"):
        rr.compile(kernel("\n".join(product_lines(0, wmma, False))), target="gfx942")


@pytest.mark.parametrize("operation", ["shuffle %i, %i", "wave_reduce add, %i"])
def test_lanes_meet_only_in_whole_waves(operation):
    body = f"""
        %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
        %v = rrexpr.{operation} : ui32
        rrexpr.store %v, %p[%i] : !rrexpr.ptr<ui32>, ui32"""
    check(kernel(body, size=96), "gfx1201", p="zeros:96")
    with pytest.raises(rr.Error, match=r"needs whole waves: on gfx942, .* multiple of 64 work-items, not 96"):
        rr.compile(kernel(body, size=96), target="gfx942")


def operation_table():
    """The operations, grouped by the scalar types on which the walk runs them."""
    groups = {"integers": "si8 ui8 si16 ui16 si32 ui32 si64 ui64", "unsigned integers": "ui8 ui16 ui32 ui64"}
    groups |= {
        "floats": "f16 bf16 f32 f64",
        "narrow floats": " ".join(t.name for t in walk.TYPES if t.kind.name == "NARROW_FLOAT"),
    }
    rows = {}
    for op in OPERATORS:
        types = [t for t in walk.TYPES if any(case.op == op for case in walk.cases(t))]
        names = " ".join(t.name for t in types if not t.is_vector)
        for group, members in groups.items():
            names = names.replace(members, group.replace(" ", "_"))
        shown = [name.replace("_", " ") if name.replace("_", " ") in groups else f"`{name}`" for name in names.split()]
        vectors = [t for t in types if t.is_vector]
        shown += [f"`{vectors[0]}`"] if len(vectors) == 1 else ["vectors"] * bool(vectors)
        if types:
            rows.setdefault(", ".join(shown), []).append(f"`{op}`")
    return [f"| {' '.join(ops)} | {types} |" for types, ops in rows.items()]


def product_table():
    forms = {}
    for name, target in TARGETS.items():
        own = {}
        for p in products(target):
            shapes, factors = own.setdefault(
                (p.needs, p.c, p.shape[0] * p.shape[2], p.a.bits > 8 and p.a, p.a.is_float), ({}, {})
            )
            shapes["x".join(map(str, p.shape))] = factors[f"`{p.a}`"] = True
        for (_, c, *_), (shapes, factors) in own.items():
            forms.setdefault(f"| {' '.join(factors)} | `{c}` | {', '.join(shapes)} |", []).append(name)
    return [f"{form} {', '.join(names)} |" for form, names in forms.items()]


@pytest.mark.parametrize("table", [operation_table, product_table])
def test_the_manual_has_the_table(table):
    text = "\n".join(table())
    assert f"---|\n{text}\n\n" in (ROOT / "docs/targets.md").read_text(), f"docs/targets.md should have:\n{text}"
