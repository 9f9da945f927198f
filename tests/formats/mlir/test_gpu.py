"""`gpu.func` kernels, converted, compiled and simulated, against NumPy."""

import numpy as np
import pytest
from support.mlir import mlir_opt
from support.passes import run_passes

import rocroller_dialect as rr

WAVES = {"gfx942": 64, "gfx1201": 32}


def kernel(parameters, body, size="64, 1, 1"):
    head = f"gpu.func @k({parameters}) kernel attributes {{known_block_size = array<i32: {size}>}}"
    return f"gpu.module @kernels {{\n{head} {{\n{body}\ngpu.return\n}}\n}}"


def run(text, args, workgroups=1, target="gfx942", options=""):
    module = run_passes(text, f"convert-gpu-to-rrexpr{options}")
    return rr.run(module, args, target=target, workgroups=workgroups).buffers


TRANSPOSE = kernel(
    "%arg0: memref<?x?xf32>, %arg1: memref<?x?xf32, strided<[?, 1], offset: ?>, #gpu.address_space<global>>",
    """
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %item = gpu.thread_id x upper_bound 16
    %group = gpu.block_id x
    %size = gpu.block_dim x
    %col = affine.apply affine_map<(d0, d1)[s0] -> (d0 * s0 + d1)>(%group, %item)[%size]
    %row = gpu.global_id y
    %rows = memref.dim %arg0, %c0 : memref<?x?xf32>
    %cols = memref.dim %arg0, %c1 : memref<?x?xf32>
    %row_inside = arith.cmpi ult, %row, %rows : index
    scf.if %row_inside {
      %col_inside = arith.cmpi slt, %col, %cols : index
      scf.if %col_inside {
        %v = memref.load %arg0[%row, %col] : memref<?x?xf32>
        memref.store %v, %arg1[%col, %row] : memref<?x?xf32, strided<[?, 1], offset: ?>, #gpu.address_space<global>>
      }
    }""",
    size="16, 4, 1",
)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        (None, "{index_bitwidth=32}"),
        ("--canonicalize", ""),
        ("--mlir-print-op-generic", ""),
        ("--mlir-print-debuginfo", ""),
    ],
)
def test_a_transpose_with_dynamic_sizes_and_strides(form, options):
    source, padded = np.arange(7 * 19, dtype=np.float32).reshape(7, 19), np.full(3 + 19 * 9, -1, np.float32)
    sizes = {"arg0_size0": 7, "arg0_size1": 19, "arg1_size0": 19, "arg1_size1": 7, "arg1_stride0": 9, "arg1_offset": 3}
    text = mlir_opt(TRANSPOSE, form) if form else TRANSPOSE
    result = run(text, {"arg0": source, "arg1": padded, **sizes}, (2, 2, 1), options=options)["arg1"]
    padded[3:].reshape(19, 9)[:, :7] = source.T
    np.testing.assert_array_equal(result, padded)


def test_what_we_print_of_the_gpu_dialect_is_the_same_module_to_mlir():
    assert mlir_opt(str(rr.parse(TRANSPOSE))) == mlir_opt(TRANSPOSE)


def test_branches_and_loops_give_values():
    body = """
    %i = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %zero = arith.constant 0 : i32
    %sum = scf.for %j = %c0 to %c3 step %c1 iter_args(%total = %zero) -> (i32) {
      %v = affine.load %src[%i, %j * 2] : memref<64x6xi32>
      %nonzero = arith.cmpi ne, %v, %zero : i32
      %term = scf.if %nonzero -> (i32) {
        %q = arith.floordivsi %n, %v : i32
        scf.yield %q : i32
      } else {
        memref.store %n, %src[%i, %c1] : memref<64x6xi32>
        scf.yield %n : i32
      }
      %next = arith.addi %total, %term : i32
      scf.yield %next : i32
    }
    %after = memref.load %src[%i, %c1] : memref<64x6xi32>
    %result = arith.subi %sum, %after : i32
    memref.store %result, %dst[%i] : memref<64xi32>"""
    source = np.random.default_rng(0).integers(-3, 4, (64, 6), dtype=np.int32)
    text = kernel("%src: memref<64x6xi32>, %dst: memref<64xi32>, %n: i32", body)
    result = run(text, {"src": source, "dst": "zeros:64", "n": 100})["dst"]
    divisors = source[:, ::2]
    terms = np.where(divisors != 0, 100 // np.where(divisors != 0, divisors, 1), 100)
    np.testing.assert_array_equal(result, terms.sum(1) - np.where((divisors == 0).any(1), 100, source[:, 1]))


ACROSS_LANES = {
    "%r = gpu.subgroup_reduce add %v : (i32) -> i32": lambda v: v.sum(1, keepdims=True, dtype=np.int32),
    "%r = gpu.subgroup_reduce minui %v : (i32) -> i32": lambda v: (
        v.view(np.uint32).min(1, keepdims=True).view(np.int32)
    ),
    "%r = gpu.subgroup_reduce xor %v : (i32) -> i32": lambda v: np.bitwise_xor.reduce(v, 1, keepdims=True),
    "%r = gpu.subgroup_reduce maxsi %v cluster(size = 4, stride = 2) : (i32) -> i32": lambda v: np.broadcast_to(
        v.reshape(-1, 4, 2).max(1, keepdims=True), (16, 4, 2)
    ).reshape(v.shape),
    """%positive = arith.cmpi sgt, %v, %three : i32
    %r = scf.if %positive -> (i32) {
      %least = gpu.subgroup_reduce minsi %v : (i32) -> i32
      scf.yield %least : i32
    } else {
      scf.yield %v : i32
    }""": lambda v: np.where(v > 3, np.where(v > 3, v, 2**31 - 1).min(1, keepdims=True), v),
    "%r, %valid = gpu.shuffle xor %v, %three, %width : i32": lambda v: v[:, np.arange(v.shape[1]) ^ 3],
    "%r, %valid = gpu.shuffle idx %v, %three, %width : i32": lambda v: v[:, 3:4],
    "%s, %valid = gpu.shuffle up %v, %three, %width : i32\n%r = arith.select %valid, %s, %three : i32": lambda v: (
        np.pad(v[:, :-3], ((0, 0), (3, 0)), constant_values=3)
    ),
    "%s, %valid = gpu.shuffle down %v, %three, %width : i32\n%r = arith.select %valid, %s, %three : i32": lambda v: (
        np.pad(v[:, 3:], ((0, 0), (0, 3)), constant_values=3)
    ),
    "%l = gpu.lane_id\n%r = arith.index_cast %l : index to i32": lambda v: np.arange(v.shape[1]),
    "%w = gpu.subgroup_id : index\n%r = arith.index_cast %w : index to i32": lambda v: np.arange(len(v))[:, None],
    "%w = gpu.num_subgroups : index\n%r = arith.index_cast %w : index to i32": len,
}


@pytest.mark.parametrize("target", WAVES)
def test_operations_across_a_subgroup(target):
    body = """
    %i = gpu.thread_id x
    %size = gpu.subgroup_size : index
    %width = arith.index_cast %size : index to i32
    %three = arith.constant 3 : i32
    %true = arith.constant true
    %v = memref.load %src[%i] : memref<128xi32>"""
    for row, case in enumerate(ACROSS_LANES):
        body += f"\nscf.if %true {{\n{case}\naffine.store %r, %dst[{row}, %i] : memref<12x128xi32>\n}}"
    source = np.random.default_rng(1).integers(-1000, 1000, 128, dtype=np.int32)
    text = kernel("%src: memref<128xi32>, %dst: memref<12x128xi32>", body, "128, 1, 1")
    result = run(text, {"src": source, "dst": "zeros:1536"}, target=target)["dst"].reshape(12, -1, WAVES[target])
    for found, (case, reference) in zip(result, ACROSS_LANES.items(), strict=True):
        expected = np.broadcast_to(reference(source.reshape(found.shape)), found.shape)
        np.testing.assert_array_equal(found, expected, case)


def test_a_kernel_that_reads_the_grid_is_launched_by_it():
    body = """
    %i = gpu.global_id x
    %count = gpu.grid_dim x
    memref.store %count, %dst[%i] : memref<192xindex>"""
    args = {"dst": "zeros:192", "grid_x": 3, "grid_y": 1, "grid_z": 1}
    assert run(kernel("%dst: memref<192xindex>", body), args, workgroups=None)["dst"].tolist() == [3] * 192


def test_a_kernel_that_mlir_outlined():
    host = """
    func.func @scale(%data: memref<?xf32>, %blocks: index) {
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
                 threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
        %base = arith.muli %bx, %sx : index
        %i = arith.addi %base, %tx : index
        %v = memref.load %data[%i] : memref<?xf32>
        %twice = arith.addf %v, %v : f32
        memref.store %twice, %data[%i] : memref<?xf32>
        gpu.terminator
      }
      return
    }"""
    outlined = mlir_opt(host, "--gpu-kernel-outlining", "--mlir-print-op-generic")
    data = np.arange(128, dtype=np.float32)
    np.testing.assert_array_equal(run(outlined, {"arg0": data, "arg0_size0": 128}, 2)["arg0"], 2 * data)


@pytest.mark.parametrize("target", WAVES)
def test_each_run_of_lanes_shuffles_by_itself(target):
    body = """
    %i = gpu.thread_id x
    %v = arith.index_cast %i : index to i32
    %three = arith.constant 3 : i32
    %width = arith.constant 16 : i32
    %r, %valid = gpu.shuffle down %v, %three, %width : i32
    memref.store %r, %dst[%i] : memref<64xi32>"""
    found = run(kernel("%dst: memref<64xi32>", body), {"dst": "zeros:64"}, target=target)["dst"]
    assert found.tolist() == [lane + 3 if lane % 16 < 13 else lane for lane in range(64)]


def test_a_private_array_outlives_the_block_that_makes_it():
    body = """
    %i = gpu.thread_id x
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %outside = arith.cmpi uge, %i, %c4 : index
    cf.cond_br %outside, ^done, ^keep
    ^keep:
    %own = memref.alloca() : memref<2xindex>
    memref.store %i, %own[%c1] : memref<2xindex>
    %is_one = arith.cmpi eq, %i, %c1 : index
    cf.cond_br %is_one, ^done, ^use
    ^use:
    %kept = memref.load %own[%c1] : memref<2xindex>
    memref.store %kept, %dst[%i] : memref<64xindex>
    cf.br ^done
    ^done:"""
    assert run(kernel("%dst: memref<64xindex>", body), {"dst": [9] * 64})["dst"][:5].tolist() == [0, 9, 2, 3, 9]


def test_a_constant_of_the_grid_is_not_taken_for_the_size_that_it_equals():
    host = """
    func.func @f(%n: index) {
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      %data = memref.alloc(%c64) : memref<?xindex>
      %blocks = arith.ceildivui %n, %c64 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
                 threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
        memref.store %n, %data[%tx] : memref<?xindex>
        gpu.terminator
      }
      return
    }"""
    module = run_passes(mlir_opt(host, "--gpu-kernel-outlining"), "convert-gpu-to-rrexpr")
    [compiled] = rr.compile(module, "gfx942").kernels.values()
    assert compiled.grid({"arg0": 640, "arg1": 4096, "arg1_size0": 128}) == (10, 1, 1)


def test_a_kernel_that_is_not_converted_gets_a_hint():
    with pytest.raises(rr.Error, match="run convert-gpu-to-rrexpr first"):
        rr.compile(kernel("", ""), "gfx942")


@pytest.mark.parametrize("bits", [0x7FC00001, 0xFFC00000, 0x7F800001])
def test_a_nan_keeps_its_bits(bits):
    body = f"""
    %i = gpu.thread_id x
    %nan = arith.constant {bits:#x} : f32
    %bits = arith.bitcast %nan : f32 to i32
    memref.store %bits, %dst[%i] : memref<64xi32>"""
    assert run(kernel("%dst: memref<64xi32>", body), {"dst": "zeros:64"})["dst"].view(np.uint32)[0] == bits
