"""Matrix products. The layouts are written here as reshapes, where the simulator has index formulas."""

import re

import ml_dtypes
import numpy as np
import pytest
from support.tools import assemble
from support.waves import code_object, lanes_of, run_on_registers

from rocroller_dialect.checks.simulator import Fault

F8, BF8, FP6, FP4 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float6_e2m3fn, ml_dtypes.float4_e2m1fn
BF16 = ml_dtypes.bfloat16


def to_registers(matrix, dtype, run, lanes):
    """Each row of `matrix` dealt to the groups of lanes, `run` elements at a time, and packed densely."""
    size = len(matrix)
    held = matrix.reshape(size, -1, lanes // size, run).transpose(2, 0, 1, 3).reshape(lanes, -1)
    data = np.ascontiguousarray(held.astype(dtype)).view(np.uint8)
    if dtype in (FP6, FP4):
        bits = np.unpackbits(data[..., None], axis=2, count=ml_dtypes.finfo(dtype).bits, bitorder="little")
        data = np.packbits(bits.reshape(lanes, -1), axis=1, bitorder="little")
    return list(data.view(np.uint32).T)


# The instruction and its modifiers; then the type and the run of A, of B, and of C and D.
PRODUCTS = [
    ("gfx90a", "v_mfma_f32_32x32x2f32", "", (np.float32, 1), (np.float32, 1), (np.float32, 4)),
    ("gfx90a", "v_mfma_f32_16x16x16bf16_1k", "", (BF16, 4), (BF16, 4), (np.float32, 4)),
    ("gfx90a", "v_mfma_i32_32x32x8i8", "", (np.int8, 4), (np.int8, 4), (np.int32, 4)),
    ("gfx942", "v_mfma_f64_16x16x4_f64", "", (np.float64, 1), (np.float64, 1), (np.float64, 1)),
    ("gfx942", "v_mfma_f32_32x32x8_f16", "", (np.float16, 4), (np.float16, 4), (np.float32, 4)),
    ("gfx950", "v_mfma_f32_16x16x32_fp8_bf8", "", (F8, 8), (BF8, 8), (np.float32, 4)),
    ("gfx950", "v_mfma_i32_16x16x64_i8", "", (np.int8, 16), (np.int8, 16), (np.int32, 4)),
    ("gfx950", "v_mfma_f32_16x16x128_f8f6f4", "blgp:2", (F8, 16), (FP6, 32), (np.float32, 4)),
    ("gfx950", "v_mfma_scale_f32_32x32x64_f8f6f4", "op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:4 blgp:1",
     (FP4, 32), (BF8, 16), (np.float32, 4)),
    ("gfx1201", "v_wmma_f32_16x16x16_bf16", "", (BF16, 4), (BF16, 4), (np.float32, 8)),
    ("gfx1201", "v_wmma_f16_16x16x16_f16", "", (np.float16, 4), (np.float16, 4), (np.float16, 8)),
    ("gfx1201", "v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]", (np.int8, 8), (np.int8, 8), (np.int32, 8)),
]  # fmt: skip


@pytest.mark.parametrize("product", PRODUCTS, ids=[product[1] for product in PRODUCTS])
def test_product(product):
    target, name, modifiers, a_layout, b_layout, c_layout = product
    size, depth = map(int, re.search(r"(\d+)x\d+x(\d+)", name).groups())
    random, lanes = np.random.default_rng(0), lanes_of(target)
    a, b = random.integers(-4, 5, (2, size, depth)).astype(float)
    c = random.integers(-9, 10, (size, size)).astype(float)
    operands = [to_registers(m, *layout, lanes) for m, layout in ((c.T, c_layout), (a, a_layout), (b, b_layout))]
    starts = (0, 16, 24)
    d, *factors = (f"v[{start}:{start + len(rows) - 1}]" for start, rows in zip(starts, operands))
    registers = np.zeros((34, lanes), np.uint32)
    for start, rows in zip(starts, operands):
        registers[start : start + len(rows)] = rows
    scales = ""
    if "scale" in name:
        exponents = random.integers(-2, 3, (2, size, depth // 32))
        registers[32:] = (127 + exponents.transpose(0, 2, 1).reshape(2, -1)) << [[8], [16]]
        a, b = (a, b) * np.exp2(exponents).repeat(32, axis=2)
        scales = ", v32, v33"
    code = f"{name} {d}, {', '.join(factors)}, {d}{scales} {modifiers}"
    expected = to_registers((a @ b.T + c).T, *c_layout, lanes)
    np.testing.assert_array_equal(run_on_registers(target, code, registers)[: len(expected)], expected)
    assert assemble(code_object(target, code), target)


def test_a_product_needs_every_lane():
    with pytest.raises(Fault, match="every lane"):
        run_on_registers("gfx942", "s_mov_b64 exec, 1 / v_mfma_f32_16x16x4_f32 v[0:3], v4, v5, 0", [0])
