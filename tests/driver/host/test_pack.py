"""`pack()` gives what the evaluator gives, and refuses whatever breaks the signature."""

import math
import pickle
import random
import struct
from collections import defaultdict
from types import MappingProxyType, SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
from support.launch_regions import (
    argument,
    float_operations,
    integer_operations,
    kernel_of,
    random_integer_program,
    sample_arguments,
    vector_operations,
)

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import (
    BF16,
    E8M0,
    F16,
    F32,
    F64,
    FLOATS,
    FP4,
    FP8,
    I1,
    I32,
    INTEGERS,
    NARROW_FLOATS,
    SI8,
    SI32,
    SI64,
    UI8,
    UI32,
    UI64,
    pointer,
    vector,
)
from rocroller_dialect.core.operators import FOLDABLE
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.driver.compiled import Compiled, CompiledKernel
from rocroller_dialect.graph.body import Launch, Note
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import constant, node, postorder, select


def other_float_operations(t):
    a, b = argument("a", t), argument("b", t)
    found = [a.apply(op) for op in ("exp", "exp2", "log2", "sqrt", "rsqrt")] + [a.apply("mul_add", b, a)]
    found += [a.apply(op) for op in ("floor", "ceil", "round", "roundeven", "log", "log1p", "expm1", "tanh", "erf")]
    found += [a.apply("sin"), a.apply("cos"), *(a.apply(op, b) for op in ("pow", "fmod", "minimum", "maximum"))]
    found += [node("scaled_convert", FP4, (a.convert(F32), argument("scale", E8M0)), (False,))]
    found += [argument("p", pointer(t)).apply("assume_noalias")]
    found += [a.convert(u, saturate) for u in (*FLOATS, *NARROW_FLOATS) for saturate in (False, True)]
    found += [argument(u.name, u).convert(t) for u in NARROW_FLOATS]
    return [*found, node("sr_convert", FP8, (a.convert(F32), argument("seed", UI32)))]


PROGRAMS = {
    **{t.name: integer_operations(t) for t in INTEGERS},
    **{t.name: float_operations(t) + other_float_operations(t) for t in FLOATS},
    "vectors": vector_operations(),
}


def as_value(given, t):
    if t.is_vector:
        return t.join([as_value(element, t.inner) for element in given])
    return floats.encode(given, t) if t.is_float else int(given)


def check_against_evaluator(roots, rounds):
    kernel, rng = kernel_of(roots), random.Random(1)
    compiled = CompiledKernel(kernel)
    for args in [sample_arguments(compiled, rng) for _ in range(rounds)]:
        packed = compiled.pack(args)
        assert len(packed) == compiled.kernarg_size
        values = evaluate(roots, lambda leaf, args=args: as_value(args[leaf.attrs[0]], leaf.type))
        for root, offset in zip(roots, kernel.offsets.values()):
            slot = int.from_bytes(packed[offset : offset + 4 * root.type.words], "little", signed=root.type.is_signed)
            assert values[root] in (None, slot), (root, root.args, args)


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_operation_agrees_with_the_evaluator(name):
    check_against_evaluator(PROGRAMS[name], 200)


def test_no_operator_is_left_out():
    assert FOLDABLE - {expr.op for roots in PROGRAMS.values() for expr in postorder(roots)} == set()


def test_bounds_drop_only_what_cannot_matter():
    for seed in range(120):
        check_against_evaluator(random_integer_program(seed), 12)


def test_layout_padding_and_extension():
    types = {"a": UI8, "p": pointer(F32), "h": F16, "w": UI64, "f": F32, "s": SI8, "b": I1}
    kernel = CompiledKernel(kernel_of([argument(*pair) for pair in types.items()]))
    packed = kernel.pack({"a": 255, "p": 1 << 47, "h": -2.0, "w": 2**64 - 1, "f": 3, "s": -2, "b": True})
    assert packed == struct.pack("<I4xQe6xQfiI", 255, 1 << 47, -2.0, 2**64 - 1, 3.0, -2, 1).ljust(64, b"\0")


def test_an_undefined_value_never_traps():
    n, d = argument("n", SI32), argument("d", SI32, (-5, 0))
    broken = n.assume(1, 7)
    roots = [n / d, n % d, n / 0, constant(1, SI32) / broken, n << broken, broken.convert(UI32), broken * broken]
    kernel = CompiledKernel(kernel_of(roots))
    for value in (0, -1, -(2**31)):
        assert len(kernel.pack({"n": value, "d": 0})) == 28


def packing(t, *promises):
    kernel = CompiledKernel(kernel_of([argument("x", t, *promises)]))
    return lambda given: kernel.pack({"x": given})


def tensor(dtype, address=0x7000, device="cuda", **more):
    return SimpleNamespace(data_ptr=lambda: address, dtype=dtype, device=SimpleNamespace(type=device), **more)


def device_array(typestr, shape=(4,), strides=None, **more):
    interface = {"data": (0x7000, False), "typestr": typestr, "shape": shape, "strides": strides}
    return SimpleNamespace(__cuda_array_interface__=interface, **more)


ADDRESS = struct.pack("<Q", 0x7000)


@pytest.mark.parametrize(
    ("t", "given", "expected"),
    [
        (SI32, np.int64(-3), struct.pack("<i", -3)),
        (UI64, np.uint64(2**64 - 1), b"\xff" * 8),
        (I32, 2**32 - 1, b"\xff" * 4),
        (I1, np.True_, b"\1\0\0\0"),
        (I1, 0, bytes(4)),
        (F32, np.float32(0.1), struct.pack("<f", 0.1)),
        (F32, -math.inf, struct.pack("<f", -math.inf)),
        (F32, 2**60 + 2**36 + 1, struct.pack("<f", 2**60 + 2**37)),
        (F16, 65519.0, struct.pack("<e2x", 65504.0)),
        (BF16, ml_dtypes.bfloat16(1.5), b"\xc0\x3f\0\0"),
        (vector(2, SI8), np.array([-1, 2]), b"\xff\2\0\0"),
        (pointer(F32), np.uintp(0x7000), ADDRESS),
        (pointer(F32), tensor("torch.float32"), ADDRESS),
        (pointer(vector(4, BF16)), tensor("torch.bfloat16"), ADDRESS),
        (pointer(vector(32, FP4)), tensor("torch.uint8"), ADDRESS),
        (pointer(F32), tensor("torch.float32", device="cpu", is_cuda=False, is_pinned=lambda: True), ADDRESS),
        (pointer(F32), tensor("torch.float32", is_cuda=True, is_contiguous=lambda: True), ADDRESS),
        (pointer(I32), device_array("<u4"), ADDRESS),
        (pointer(I32), device_array("<u4", (2, 1, 3), (12, 400, 4)), ADDRESS),
        (pointer(I32), device_array("<u4", (0, 3), (4, 8)), ADDRESS),
        (pointer(FP8), device_array("|V1", dtype=np.dtype(ml_dtypes.float8_e4m3fn)), ADDRESS),
    ],
)
def test_accepted(t, given, expected):
    assert packing(t)(given) == expected


@pytest.mark.parametrize(
    ("declaration", "given", "message"),
    [
        ((UI32,), -1, "is -1, which does not fit ui32"),
        ((SI64,), 2**63, "does not fit si64"),
        pytest.param((SI64,), 10**5000, "a number of 16610 bits", id="huge"),
        ((UI32,), 3.0, "must be an integer"),
        ((UI32,), True, "must be an integer"),
        ((UI32,), np.True_, "must be an integer"),
        ((UI32,), "3", "must be an integer"),
        ((UI32, (1, 9)), 0, r"is 0, outside its range \[1, 9\]"),
        ((UI32, (1, 9)), 10, "outside its range"),
        ((SI32, None, 12), -18, "is -18, not a multiple of 12"),
        ((pointer(F32), None, 16), tensor("torch.float32", 0x7008), "is 0x7008, not a multiple of 16"),
        ((I1,), 2, "does not fit i1"),
        ((I1,), 1.0, "must be a bool"),
        ((F32,), True, "must be a number"),
        ((F32,), None, "must be a number"),
        ((F32,), 1e39, "does not fit f32"),
        ((F64,), 2**1024, "does not fit f64"),
        ((FP8,), math.inf, "does not fit"),
        ((FP4,), math.nan, "does not fit"),
        ((FP4,), 100.0, "does not fit"),
        ((E8M0,), -1.0, "does not fit"),
        ((vector(2, UI8),), [1], "must be a list of 2 numbers"),
        ((vector(2, UI8),), [1, 256], "does not fit ui8"),
        ((pointer(F32),), -4, "outside its range"),
        ((pointer(F32),), 4.0, "must be an address"),
        ((pointer(F32),), np.zeros(3, np.float32), "must be an address"),
        ((pointer(F32),), tensor("torch.float16"), "must hold float32, not float16"),
        ((pointer(F32),), tensor("torch.float32", device="cpu"), "not in a GPU's memory"),
        ((pointer(F32),), tensor("torch.float32", device="mps", is_cuda=False), "not in a GPU's memory"),
        ((pointer(F32),), SimpleNamespace(data_ptr=lambda: 64, device="cpu"), "not in a GPU's memory"),
        ((pointer(F32),), tensor("torch.float32", is_contiguous=lambda: False), "not contiguous"),
        ((pointer(F32),), device_array("<f4", (2, 3), (4, 8)), "not contiguous"),
        ((pointer(F32),), device_array("<f4", (3,), (-4,)), "not contiguous"),
        ((pointer(SI32),), device_array("<i8"), "must hold int32, not int64"),
        ((pointer(F32),), device_array(">f4"), "must hold float32"),
    ],
)
def test_refused(declaration, given, message):
    with pytest.raises(rr.Error, match=f"argument 'x' .*{message}"):
        packing(*declaration)(given)


def test_the_whole_signature_is_checked_by_name():
    kernel = kernel_of([argument("rows", UI32)])
    kernel.signature["cols"] = argument("cols", UI32, (1, 5))
    pack = CompiledKernel(kernel).pack
    assert pack(MappingProxyType({"cols": 1, "rows": 2})) == b"\2\0\0\0"
    for args, message in [
        ({"rows": 1, "cols": 6}, "'cols' is 6, outside"),
        ({"rows": 1}, r"needs a value for 'cols' \(ui32\)"),
        (defaultdict(int, rows=1), "needs a value for 'cols'"),
        ({"rows": 1, "colz": 1}, "no argument 'colz'; did you mean 'cols'"),
        ({"rows": 1, "cols": 1, 3: 1}, "no argument '3'"),
        ([1, 2], "takes a dict"),
    ]:
        with pytest.raises(rr.Error, match=message):
            pack(args)


def test_names_stay_data():
    names = ["'] = 1\nraise SystemExit #", '"', "{0}", "args", "a0", "", "列"]
    kernel = CompiledKernel(kernel_of([argument(name, UI32) for name in names], name="{\n"))
    assert kernel.pack({name: i for i, name in enumerate(names)}) == struct.pack("<7I", *range(7))


def test_no_arguments():
    assert CompiledKernel(Launch("k", (1, 1, 1))).pack({}) == b""


@pytest.mark.parametrize(("offsets", "message"), [({"r0": 0}, "no offset"), ({"r0": 0, "r1": 4}, "word of its own")])
def test_a_bad_layout_is_refused(offsets, message):
    kernel = kernel_of([argument("a", UI64), argument("b", UI32)])
    kernel.offsets = offsets
    with pytest.raises(rr.Error, match=message):
        CompiledKernel(kernel).pack({"a": 1, "b": 2})


def test_grid():
    n, d = argument("n", UI32), argument("d", UI32)
    grid = ((n + 255) / 256, n / d, select(d.compare("eq", 1), constant(1, UI32), constant(2, UI32) + n % (d - 1) * 0))
    kernel = CompiledKernel(kernel_of([], grid=grid, max_workgroups=(4, 1000, 2)))
    assert kernel.grid({"n": 1000, "d": 1}) == (4, 1000, 1)
    assert kernel.grid({"n": 0, "d": 3}) == (0, 0, 2)
    for args, message in [
        ({"n": 1025, "d": 2}, r"the grid \[5, 512, 2\] of @k is beyond its max_workgroups \[4, 1000, 2\]"),
        ({"n": 1001, "d": 1}, "beyond"),
        ({"n": 1, "d": 0}, "undefined"),
        ({"n": 1}, "needs a value for 'd'"),
    ]:
        with pytest.raises(rr.Error, match=message):
            kernel.grid(args)
    with pytest.raises(rr.Error, match=r"has no rrexpr\.workgroups"):
        CompiledKernel(kernel_of([n])).grid({"n": 1})


def test_a_kernel_shows_its_signature():
    compiled = Compiled("", "gfx942", [kernel_of([argument("lda", UI32, (4, 64), 4), argument("x", F32)], "gemm")], {})
    shown = "<kernel gemm(lda: ui32 in [4, 64] multiple_of 4, x: f32) workgroup_size [64, 1, 1]>"
    assert repr(compiled.kernels["gemm"]) == shown
    with pytest.raises(rr.Error, match="no kernel @gem; did you mean 'gemm'"):
        compiled.kernels["gem"]


def test_deep_graphs_pack_and_pickle():
    kernel = kernel_of([argument("n", UI32)])
    for index in range(1, 1504):
        earlier = kernel.argument(f"r{index - 1}")
        kernel.define(f"r{index}", earlier + earlier + 1)
        kernel.offsets[f"r{index}"] = 4 * index
        kernel.notes[earlier + earlier] = Note(index)
    compiled = Compiled("text", "gfx942", [kernel], {})
    packed = compiled.kernels["k"].pack({"n": 0})
    assert packed == struct.pack("<1504I", *(2 ** min(index, 32) - 1 for index in range(1504)))
    data = pickle.dumps(compiled)
    assert len(data) < 1500 * 300
    assert pickle.loads(data).kernels["k"].pack({"n": 0}) == packed
    assert pickle.loads(pickle.dumps(kernel)) == kernel
    assert pickle.loads(pickle.dumps(kernel.arguments["r1503"])) is kernel.arguments["r1503"]
