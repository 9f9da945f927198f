"""The C header gives `pack()`'s bytes and `grid()`'s counts, with no warning and no undefined behaviour."""

import subprocess

import pytest
from support.launch_regions import (
    WARNINGS,
    argument,
    check_same_bytes,
    float_operations,
    integer_operations,
    kernel_of,
    random_integer_program,
    run_header,
    vector_operations,
)
from support.tools import require

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import F16, F32, F64, FP4, FP8, INTEGERS, SI8, SI32, SI64, UI32, pointer
from rocroller_dialect.driver.compiled import Compiled
from rocroller_dialect.driver.host.c_names import identifiers
from rocroller_dialect.graph.expr import constant, node


def module(*kernels):
    return Compiled("", "gfx942", kernels, {})


def every_operation():
    programs = [*map(integer_operations, INTEGERS), *map(float_operations, (F32, F64)), vector_operations(), []]
    return module(*(kernel_of(roots, f"k{index}") for index, roots in enumerate(programs)))


def test_every_operation(tmp_path):
    check_same_bytes([every_operation()], 300, tmp_path)


def test_random_programs(tmp_path):
    modules = [module(kernel_of(random_integer_program(seed), f"k{seed}")) for seed in range(16)]
    check_same_bytes(modules, 40, tmp_path)


def test_an_optimiser_changes_no_rounding(tmp_path):
    kernels = [kernel_of(float_operations(t), t.name) for t in (F32, F64)]
    check_same_bytes([module(*kernels)], 1000, tmp_path, ("-O2", "-march=native", "-ffp-contract=fast"))


def test_a_grid_that_hip_cannot_launch_is_refused_everywhere(tmp_path):
    compiled = module(kernel_of([], grid=tuple(argument(axis, UI32) for axis in "xyz")))
    kernel = compiled.kernels["k"]
    largest = {"x": (2**32 - 1) // kernel.workgroup_size[0], "y": 65536, "z": 65536}
    beyond = {axis: largest | {axis: count + 1} for axis, count in largest.items()}
    cases = [(0, args) for args in (largest, *beyond.values())]
    fine, *refused = (grid for _, grid in run_header([compiled.c_header()], compiled.kernels, cases, tmp_path))
    assert kernel.grid(largest) == tuple(map(int, fine.split())) == tuple(largest.values())
    for args, message, wanted in zip(beyond.values(), refused, ("more work-items", "HIP launches", "HIP launches")):
        assert wanted in message
        with pytest.raises(rr.Error, match=wanted):
            kernel.grid(args)


def test_promises_and_the_grid_are_checked(tmp_path):
    n, step = argument("n", UI32, (4, 4096), 4), argument("step", SI32, (-9, 9), 3)
    grid = (n / step.apply("abs").reinterpret(UI32), constant(2, UI32), constant(1, UI32))
    roots = [n, step, argument("p", pointer(F32), None, 16)]
    compiled = module(kernel_of(roots, grid=grid, max_workgroups=(1000, 2, 1)))
    good = {"n": 3000, "step": -3, "p": 32}
    refused = [
        ({"n": 0}, "argument 'n' is outside its range [4, 4096]"),
        ({"n": 4100}, "argument 'n' is outside its range [4, 4096]"),
        ({"n": 6}, "argument 'n' is not a multiple of 4"),
        ({"step": -12}, "argument 'step' is outside its range [-9, 9]"),
        ({"step": -4}, "argument 'step' is not a multiple of 3"),
        ({"p": 2**63 + 8}, "argument 'p' is not a multiple of 16"),
    ]
    changes = [{}, {"n": 3004}, {"step": 0}, *(change for change, _ in refused)]
    cases = [(0, good | change) for change in changes]
    fine, large, undefined, *rest = run_header([compiled.c_header()], compiled.kernels, cases, tmp_path)
    assert fine == (compiled.kernels["k"].pack(good), "1000 2 1")
    assert large[1] == "the grid of @k is beyond its max_workgroups [1000, 2, 1]"
    assert "undefined" in undefined[1]
    assert rest == [(message, message) for _, message in refused]


NAMES = [
    *("class", "class_", "int", "errno", "NULL", "EOF", "linux", "uint32_t", "bool", "I", "args", "k_args", "M", "lda"),
    *("a.b", "a b", "a_b", "a_b_2", "", "9", "_X", "__x", "列", "k_kernarg_size", "*/\n#error\n", '"??/', "\\", "%s\0"),
]


@pytest.mark.parametrize(("compiler", "language"), [("gcc", "c"), ("g++", "c++"), ("clang", "c"), ("clang++", "c++")])
def test_any_name_is_harmless_in_c_and_cpp(compiler, language, tmp_path):
    roots = [argument(name, SI8, (0, 5)) for name in NAMES]
    named = [kernel_of(roots if name == "k" else roots[:1], name) for name in [*NAMES, "k", "k_check", "rr", "rr_put"]]
    (tmp_path / "names.h").write_text(module(*named).c_header(), encoding="ascii")
    (tmp_path / "operations.h").write_text(every_operation().c_header())
    headers = ["<errno.h>", "<stdio.h>", "<complex.h>", '"names.h"', '"names.h"', '"operations.h"']
    uses = "int use(k_args *a) { return a->M + a->lda + a->class_ + a->a_b + k_kernarg_size + *k_kernel_name(); }\n"
    (tmp_path / "use.c").write_text("".join(f"#include {header}\n" for header in headers) + uses)
    subprocess.run([require(compiler), "-x", language, *WARNINGS, "-fsyntax-only", "use.c"], cwd=tmp_path, check=True)


def test_a_safe_name_is_kept_whatever_stands_before_it():
    found = identifiers(["a.b", "a_b", "a b", "class", "2d", "K"], "arg", alone=True)
    assert found == ["a_b_2", "a_b", "a_b_3", "class_", "arg_2d", "K"]


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (argument("x", F32).apply("exp"), "exp on f32"),
        (argument("x", F64).apply("mul_add", 1, 2), "mul_add on f64"),
        (argument("x", F16) + 1, "add on f16"),
        (argument("x", SI64).convert(FP4), "convert on si64 to f4E2M1FN"),
        (argument("x", F64).convert(F32, saturate=True), "convert saturate on f64 to f32"),
        (node("sr_convert", FP8, (argument("x", F32), constant(1, UI32))), "sr_convert on f32 to f8E4M3FN"),
    ],
)
def test_what_c_cannot_match_is_refused(root, message):
    with pytest.raises(rr.UnsupportedError, match=f"cannot compute rrexpr.{message}"):
        module(kernel_of([root])).c_header()
