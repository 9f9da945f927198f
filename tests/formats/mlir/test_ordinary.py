"""Small files as MLIR's tools print them. Each converts, and what is left is MLIR that `mlir-opt` accepts."""

from pathlib import Path

import numpy as np
import pytest
from support.mlir import PRINTINGS, mlir_opt
from support.passes import run_passes

import rocroller_dialect as rr
from rocroller_dialect.graph.lift import kernels

FOLDER = Path(__file__).with_name("ordinary")


def printed(name, printing="custom"):
    return mlir_opt((FOLDER / f"{name}.mlir").read_text(), *PRINTINGS[printing])


@pytest.mark.parametrize("printing", ["custom", "generic with locations"])
@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.mlir")))
def test_it_converts(name, printing):
    text = printed(name, printing)
    if "gpu.func" in text:
        assert "global_store" in rr.compile(run_passes(text, "convert-gpu-to-rrexpr"), "gfx942").assembly
    else:
        assert "rrexpr." in str(run_passes(text, "convert-arith-to-rrexpr"))
        assert mlir_opt(str(run_passes(text, "convert-arith-to-rrexpr,convert-rrexpr-to-arith")))


def test_a_launch_gives_its_kernel_the_grid_and_leaves_valid_mlir():
    module = run_passes(printed("launch"), "convert-gpu-to-rrexpr")
    [kernel] = kernels(module)
    assert "rrexpr.workgroups" in str(kernel)
    kernel.detach()
    assert "launch_func" not in mlir_opt(str(module))


def test_three_elements_of_a_vector_take_the_room_of_four():
    text = """gpu.module @m {
      gpu.func @k(%a: memref<4xvector<3xf32>>, %b: memref<4xf32>) kernel
          attributes {known_block_size = array<i32: 4, 1, 1>} {
        %i = gpu.thread_id x
        %v = memref.load %a[%i] : memref<4xvector<3xf32>>
        %x = vector.extract %v[1] : f32 from vector<3xf32>
        memref.store %x, %b[%i] : memref<4xf32>
        gpu.return
      }
    }"""
    args = {"a": np.arange(16), "b": "zeros:4"}
    found = rr.run(run_passes(text, "convert-gpu-to-rrexpr"), args, target="gfx942", workgroups=1).buffers["b"]
    assert found.tolist() == [1, 5, 9, 13]


def test_an_operation_with_no_dialect_is_kept():
    text = 'func.func @f(%x: i32) {\n  "use"(%x) ({ "end"() : () -> () }) : (i32) -> ()\n  return\n}'
    assert mlir_opt(str(rr.parse(text)), "--allow-unregistered-dialect") == mlir_opt(
        text, "--allow-unregistered-dialect"
    )
