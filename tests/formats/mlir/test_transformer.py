"""A transformer block's `linalg` operations, with dynamic shapes, as `mlir-opt` lowers them."""

import math

import numpy as np
from support.mlir import mlir_opt
from support.passes import run_passes

import rocroller_dialect as rr
from rocroller_dialect.graph.lift import kernels

LOWERING = [
    "--convert-linalg-to-parallel-loops",
    "--scf-parallel-loop-tiling=parallel-loop-tile-sizes=4,64 no-min-max-bounds=true",
    "--gpu-map-parallel-loops=mapping-policy=innermost-first",
    "--convert-parallel-loops-to-gpu",
    "--canonicalize",
    "--gpu-launch-sink-index-computations",
    "--gpu-kernel-outlining",
    "--canonicalize",
    "--cse",
    "--symbol-dce",
]
MATRIX, VECTOR = "memref<?x?xf32>", "memref<?xf32>"
MAPS = {"all": "affine_map<(i, j) -> (i, j)>", "row": "affine_map<(i, j) -> (i)>", "col": "affine_map<(i, j) -> (j)>"}


def generic(operands, body):
    """Of `%m0`, `%m1`, ..., the last of which is the output. The body turns `%x0`, `%x1`, ... into `%y`."""
    kinds = operands.split()
    types = [MATRIX if kind == "all" else VECTOR for kind in kinds]
    names = [f"%m{n}" for n in range(len(kinds))]
    text = f"""linalg.generic {{indexing_maps = [{", ".join(MAPS[kind] for kind in kinds)}],
          iterator_types = ["parallel", "{"parallel" if kinds[-1] == "all" else "reduction"}"]}}
        ins({", ".join(names[:-1])} : {", ".join(types[:-1])}) outs({names[-1]} : {types[-1]}) {{
      ^bb0({", ".join(f"%x{n}: f32" for n in range(len(kinds)))}):
        {" : f32 ".join(body.split(";"))} : f32
        linalg.yield %y : f32
      }}"""
    return types, text


STEPS = {
    "matmul": ([MATRIX] * 3, f"linalg.matmul ins(%m0, %m1 : {MATRIX}, {MATRIX}) outs(%m2 : {MATRIX})"),
    "transpose": ([MATRIX] * 2, f"linalg.transpose ins(%m0 : {MATRIX}) outs(%m1 : {MATRIX}) permutation = [1, 0]"),
    "row_max": generic("all row", "%y = arith.maximumf %x0, %x1"),
    "row_sum": generic("all row", "%y = arith.addf %x0, %x1"),
    "exp": generic("all row all", "%d = arith.subf %x0, %x1; %y = math.exp %d"),
    "divide": generic("all row all", "%y = arith.divf %x0, %x1"),
    "squares": generic("all row row", "%d = arith.subf %x0, %x1; %y = math.fma %d, %d, %x2"),
    "normalise": generic(
        "all row row col all",
        "%e = arith.constant 1.0e-5; %d = arith.subf %x0, %x1; %v = arith.addf %x2, %e; %r = math.rsqrt %v;"
        "%n = arith.mulf %d, %r; %y = arith.mulf %n, %x3",
    ),
    "gelu": generic(
        "all all",
        "%root = arith.constant 0.70710678; %half = arith.constant 0.5; %z = arith.mulf %x0, %root; %e = math.erf %z;"
        "%p = math.fma %e, %half, %half; %y = arith.mulf %x0, %p",
    ),
}


def apply(step, *arrays):
    """The last array after the step. Outlining orders the parameters as it likes, so the host's call tells which."""
    types, text = STEPS[step]
    parameters = ", ".join(f"%m{n}: {t}" for n, t in enumerate(types))
    lowered = mlir_opt(f"func.func @f({parameters}) {{ {text}\nreturn }}", *LOWERING)
    module = run_passes(lowered, "convert-gpu-to-rrexpr")
    [kernel], [call] = kernels(module), [op for op in module.walk() if op.name == "func.call"]
    args, names = {}, {}
    for position, value in enumerate(call.operands[3:]):
        if value.owner is call.parent:
            array = args[f"arg{position}"] = np.asarray(arrays[value.index], np.float32)
            args |= {f"arg{position}_size{axis}": size for axis, size in enumerate(array.shape)}
            names[value.index] = f"arg{position}"
        else:
            memref, axis = value.owner.operands
            args[f"arg{position}"] = arrays[memref.index].shape[axis.owner.value.value.data]
    return rr.run(str(kernel), args, target="gfx942").buffers[names[len(arrays) - 1]]


def test_a_block_matches_numpy():
    rng, tokens, width = np.random.default_rng(0), 7, 70
    x, weights, gain = rng.normal(size=(tokens, width)), rng.normal(size=(width, width)) / 8, rng.normal(size=width)
    rows, square = np.zeros(tokens), np.zeros((tokens, tokens))

    mean = apply("row_sum", x, rows) / width
    normal = apply("normalise", x, mean, apply("squares", x, mean, rows) / width, gain, 0 * x)
    scores = apply("matmul", normal, apply("transpose", normal, 0 * x.T) / 64, square)
    powers = apply("exp", scores, apply("row_max", scores, rows - np.inf), square)
    shares = apply("divide", powers, apply("row_sum", powers, rows), square)
    mixed = apply("matmul", apply("matmul", shares, normal, 0 * x), weights, 0 * x)
    found = apply("gelu", mixed, 0 * x)

    normal = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * gain
    powers = np.exp(normal @ normal.T / 64)
    mixed = powers / powers.sum(1, keepdims=True) @ normal @ weights
    np.testing.assert_allclose(found, mixed / 2 * (1 + np.vectorize(math.erf)(mixed / math.sqrt(2))), atol=2e-5)
