"""Each operation that converts, as `mlir-opt` prints it in all four ways, gives NumPy's values."""

import re
from functools import cache

import numpy as np
import pytest
from support.mlir import PRINTINGS, mlir_opt
from support.mlir_cases import CASES, A, B
from support.passes import run_passes

import rocroller_dialect as rr
from rocroller_dialect.formats.mlir.kernel.translator import CONVERSIONS
from rocroller_dialect.graph.lift import kernels, lift_kernel
from rocroller_dialect.graph.write import write_kernel

_AS_STORED = {
    "i32": "%stored = arith.bitcast %r : i32 to i32",
    "f32": "%stored = arith.bitcast %r : f32 to i32",
    "index": "%stored = arith.index_cast %r : index to i32",
    "i1": "%stored = arith.extui %r : i1 to i32",
}


def function(number, case):
    return f"""gpu.func @k{number}(%a: memref<256xi32>, %b: memref<256xf32>, %out: memref<128xi32>)
        workgroup(%t: memref<128xi32, 3>) kernel
        attributes {{known_block_size = array<i32: 128, 1, 1>, known_grid_size = array<i32: 1, 1, 1>}} {{
      {" ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 3, 4, 128))}
      %i = gpu.thread_id x
      %n = arith.index_cast %i : index to i32
      %later = arith.addi %i, %c128 : index
      %x = memref.load %a[%i] : memref<256xi32>
      %y = memref.load %a[%later] : memref<256xi32>
      %f = memref.load %b[%i] : memref<256xf32>
      %g = memref.load %b[%later] : memref<256xf32>
      %v = vector.load %a[%i] : memref<256xi32>, vector<4xi32>
      {case.text}
      {_AS_STORED[case.type]}
      memref.store %stored, %out[%i] : memref<128xi32>
      gpu.return
    }}"""


MODULE = f"""gpu.module @kernels [#rocdl.target<chip = "gfx942">] {{
  memref.global "private" @shared : memref<128xi32, 3> = uninitialized
  func.func @twice(%x: i32) -> i32 {{ %r = arith.addi %x, %x : i32  return %r : i32 }}
  {chr(10).join(function(*each) for each in enumerate(CASES))}
}}"""


def numbered_from_zero(text):
    """The generic form numbers the parameters of all kernels in one run."""
    first = min(map(int, re.findall(r'"arg(\d+)"', text)))
    return re.sub(r'"arg(\d+)"', lambda name: f'"arg{int(name[1]) - first}"', text)


@cache
def converted(printing):
    """Each kernel's text, without the names of its values."""
    found = list(kernels(run_passes(mlir_opt(MODULE, *PRINTINGS[printing]), "convert-gpu-to-rrexpr")))
    for kernel in found:
        body = lift_kernel(kernel)
        body.notes = {expr: note._replace(name=None) for expr, note in body.notes.items()}
        write_kernel(body, kernel)
    return [numbered_from_zero(str(kernel)) for kernel in found]


@pytest.mark.parametrize("printing", list(PRINTINGS)[1:])
def test_each_printing_gives_the_same_kernels(printing):
    assert converted(printing) == converted("custom")


def test_the_values():
    for case, kernel in zip(CASES, converted("custom"), strict=True):
        out = rr.run(kernel, {"arg0": A, "arg1": B, "arg2": "zeros:128"}, target="gfx942").buffers["arg2"]
        if case.type == "f32":
            expected = case.expected.astype(np.float32)
            np.testing.assert_allclose(out.view(np.float32), expected, rtol=2e-6, atol=5e-7, err_msg=case.text)
        else:
            np.testing.assert_array_equal(out, case.expected.astype(np.int64).astype(np.int32), case.text)


def test_no_operation_is_left_out():
    """`vector.splat` is that of older versions, and `benchmarks/whole` has `amdgpu.wmma`, which needs a wave of 32."""
    used = set(re.findall(r'"(\w+\.[\w.]+)"\(', mlir_opt(MODULE, "--mlir-print-op-generic")))
    assert set(CONVERSIONS) - used == {"vector.splat", "amdgpu.wmma"}
