"""The operations as an xDSL user meets them: constructors, named parts, and IRDL definitions."""

import pytest
from xdsl.dialects.builtin import Float8E8M0FNUType, VectorType, f8E4M3FN, f16, f32, i1, i64
from xdsl.ir import Block
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

import rocroller_dialect as rr
from rocroller_dialect import ops
from rocroller_dialect.core.operators import OPERATORS
from rocroller_dialect.ops import si32, ui8, ui32

TYPES = {
    "a": ui32,
    "b": ui32,
    "s": si32,
    "n": ui8,
    "x": f32,
    "c": i1,
    "p": ops.PointerType(ui32),
    "v": VectorType(f16, [4]),
    "w": VectorType(f32, [4]),
    "e": VectorType(f8E4M3FN, [32]),
    "k": Float8E8M0FNUType(),
}
VALUES = Block(arg_types=TYPES.values()).args
for name, value in zip(TYPES, VALUES):
    value.name_hint = name
a, b, s, n, x, c, p, v, w, e, k = VALUES

BUILT = [
    *((ops.OPERATIONS[name](a, b), f"{name} %a, %b : ui32") for name in ("add", "sub", "mul", "mul_hi", "div", "rem")),
    *((ops.OPERATIONS[name](a, b), f"{name} %a, %b : ui32") for name in ("min", "max", "and", "or", "xor")),
    *((ops.OPERATIONS[name](s, n), f"{name} %s, %n : si32, ui8") for name in ("shl", "lshr", "ashr")),
    *((ops.OPERATIONS[name](x), f"{name} %x : f32") for name in ("neg", "abs", "trunc", "to_scalar", "rcp")),
    *((ops.OPERATIONS[name](x), f"{name} %x : f32") for name in ("exp", "exp2", "log2", "sqrt", "rsqrt")),
    *((ops.OPERATIONS[name](x), f"{name} %x : f32") for name in ("floor", "ceil", "round", "roundeven")),
    *((ops.OPERATIONS[name](x), f"{name} %x : f32") for name in ("log", "log1p", "expm1", "tanh", "erf", "sin", "cos")),
    *((ops.OPERATIONS[name](x, x), f"{name} %x, %x : f32") for name in ("pow", "fmod", "minimum", "maximum")),
    (ops.ScaledConvertOp(x, k, f8E4M3FN, saturate=True), "scaled_convert %x, %k saturate : f32 to f8E4M3FN"),
    *((ops.OPERATIONS[name](a), f"{name} %a : ui32") for name in ("not", "bit_width", "random_number")),
    *((ops.OPERATIONS[name](a), f"{name} %a : ui32") for name in ("magic_multiple", "magic_shifts")),
    (ops.MagicShiftAndSignOp(s), "magic_shift_and_sign %s : si32"),
    (ops.ConstantOp(3, ui32), "constant 3 : ui32"),
    (ops.ConstantOp(3, f32), "constant 3.0 : f32"),
    (ops.ConstantOp(True, i1), "constant true : i1"),
    (ops.ConstantOp([1, 0.5, -0.0, 2], v.type), "constant [1.0, 0.5, -0.0, 2.0] : vector<4xf16>"),
    (ops.CommandArgOp("n", ui32, [4, 64], multiple_of=4), 'command_arg "n" in [4, 64] multiple_of 4 : ui32'),
    (ops.DefineArgOp("n", a, 8), 'define_arg "n" = %a offset 8 : ui32'),
    (ops.KernelArgOp("n", f32), 'kernel_arg "n" : f32'),
    (ops.LoadKernargOp(16, f32), "load_kernarg offset 16 : f32"),
    (ops.WorkgroupsOp(a, b, a), "workgroups %a, %b, %a : ui32"),
    (ops.WorkitemIdOp("y"), "workitem_id y : ui32"),
    (ops.WorkgroupIdOp("z"), "workgroup_id z : ui32"),
    (ops.LaneIdOp(), "lane_id : ui32"),
    (ops.WaveSizeOp(), "wave_size : ui32"),
    (ops.RegisterOp("v4", ui32, (0, 9)), 'register "v4" in [0, 9] : ui32'),
    (ops.PositionalArgOp(1, f32), "positional_arg 1 : f32"),
    (ops.DefineTagOp(7, x), "define_tag 7 = %x : f32"),
    (ops.DataflowTagOp(7, f32), "dataflow_tag 7 : f32"),
    (ops.MulAddOp(a, b, a), "mul_add %a, %b, %a : ui32"),
    (ops.AddShlOp(a, b, n), "add_shl %a, %b, %n : ui32, ui8"),
    (ops.ShlAddOp(a, n, b), "shl_add %a, %n, %b : ui32, ui8"),
    (ops.CmpOp("lt", a, b), "cmp lt, %a, %b : ui32"),
    (ops.SelectOp(c, a, b), "select %c, %a, %b : ui32"),
    (ops.AssumeOp(s, (-1, 5)), "assume %s in [-1, 5] : si32"),
    (ops.AssumeNoaliasOp(p), "assume_noalias %p : !rrexpr.ptr<ui32>"),
    (ops.ConvertOp(x, f16, saturate=True), "convert %x saturate : f32 to f16"),
    (ops.ReinterpretOp(x, ui32), "reinterpret %x : f32 to ui32"),
    (ops.SrConvertOp(x, a, f8E4M3FN), "sr_convert %x, %a : f32 to f8E4M3FN"),
    (ops.BitfieldExtractOp(a, 8, 4), "bitfield_extract %a offset 8 width 4 : ui32 to ui32"),
    (ops.BitfieldCombineOp(n, a, 1, 8, 4), "bitfield_combine %n, %a src_offset 1 dst_offset 8 width 4 : ui8, ui32"),
    (ops.ElementOp(v, 2), "element %v[2] : vector<4xf16>"),
    (ops.ConcatenateOp([w, x]), "concatenate %w, %x : (vector<4xf32>, f32) -> vector<5xf32>"),
    (ops.ShuffleOp(x, a), "shuffle %x, %a : f32"),
    (ops.WaveReduceOp("max", x), "wave_reduce max, %x : f32"),
    (ops.WorkgroupReduceOp("add", x), "workgroup_reduce add, %x : f32"),
    (ops.MatrixMultiplyOp(v, v, w, [16, 16, 16]), "matrix_multiply %v, %v, %w shape [16, 16, 16] :"),
    (ops.ScaledMatrixMultiplyOp(e, e, w, k, k, (16, 16, 128)), "scaled_matrix_multiply %e, %e, %w, %k, %k shape"),
    (ops.LoadOp(p, s), "load %p[%s] : !rrexpr.ptr<ui32>, si32"),
    (ops.LoadOp(p, s, c, a, nontemporal=True), "load %p[%s] if %c else %a nontemporal :"),
    (ops.StoreOp(a, p, s, c), "store %a, %p[%s] if %c :"),
    (ops.AtomicOp("min", a, p, s), "atomic min, %a, %p[%s] :"),
    (ops.CompareAndSwapOp(a, b, p, s, c), "compare_and_swap %a, %b, %p[%s] if %c :"),
    (ops.AllocLdsOp(8, f16, align=16), "alloc_lds count 8 align 16 : !rrexpr.ptr<f16, lds>"),
    (ops.BarrierOp(lds_only=True), "barrier lds_only"),
]


@pytest.mark.parametrize(("op", "text"), BUILT, ids=[text for _, text in BUILT])
def test_a_constructor_gives_a_sound_operation(op, text):
    op.verify()
    assert f"rrexpr.{text}" in str(op)


def test_each_operator_has_a_class_that_agrees_with_its_row():
    assert {op.OPERATOR.name for op, _ in BUILT} == set(ops.OPERATIONS) == set(OPERATORS)
    for cls in ops.OPERATIONS.values():
        assert getattr(ops, cls.__name__) is cls and cls.__name__ in ops.__all__ and cls.__doc__
        assert list(cls.get_irdl_definition().properties) == cls.FORM.fields
        assert cls.has_trait(Pure) == (not cls.OPERATOR.effects and not cls.OPERATOR.convergent)


def test_parts_have_names():
    three = ops.ConstantOp(3, ui32)
    total = ops.AddOp(a, three)
    assert (total.lhs, total.rhs, total.result.type, three.value.value.data) == (a, three.result, ui32, 3)
    assert ops.CmpOp("ge", a, b).predicate.data == "ge" and ops.CommandArgOp("n", ui32).arg_name.data == "n"
    plain, guarded, defaulted = ops.LoadOp(p, s), ops.LoadOp(p, s, c), ops.LoadOp(p, s, c, a)
    guards = [(load.condition, load.otherwise) for load in (plain, guarded, defaulted)]
    assert guards == [(None, None), (c, None), (c, a)]
    store = ops.StoreOp(a, p, s)
    assert (store.value, store.pointer, store.index, store.condition) == (a, p, s, None)


def test_build_and_of_give_what_the_constructor_does():
    texts = {
        str(ops.AddOp.build(operands=[a, b], result_types=[ui32])),
        str(ops.AddOp.of([a, b], ops.AddOp(a, b).type)),
    }
    assert texts == {str(ops.AddOp(a, b))}


def test_mistakes_are_refused():
    with pytest.raises(VerifyException, match="ui32"):
        ops.AddOp(a, x).verify()
    with pytest.raises(rr.Error, match="needs a valid 'predicate'"):
        ops.CmpOp("below", a, b).verify()
    with pytest.raises(rr.Error, match="300 is not a value of ui8"):
        ops.ConstantOp(300, ui8)
    with pytest.raises(rr.Error, match="i64 is not an rrexpr type"):
        ops.ConstantOp(1, i64)
