"""Code objects, and launches on a stand-in for the HIP runtime that is built against HIP's own header."""

import json
import pickle
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.tools import missing, require

import rocroller_dialect as rr
from rocroller_dialect.cli import batch, opt
from rocroller_dialect.core.toolchain import rocm_path

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
TRANSPOSE = EXAMPLES / "transpose.mlir"
ARGS = {"src": 0x7F00_0000_0000, "dst": 0x7F00_0010_0000, "rows": 30, "cols": 33}
HIP_OPTIONS = ("-D__HIP_PLATFORM_AMD__", "-isystem", rocm_path() / "include", "-Wall", "-Werror")


@pytest.fixture(scope="module")
def compiled():
    require("llvm-mc")
    require("ld.lld")
    return rr.compile(TRANSPOSE.read_text(), target="gfx942")


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    if not any((root / "include/hip/hip_runtime_api.h").exists() for root in (Path("/usr"), rocm_path())):
        missing("hip/hip_runtime_api.h")
    library = tmp_path_factory.mktemp("hip") / "stand_in.so"
    command = [require("gcc"), *HIP_OPTIONS, "-shared", "-fPIC", HERE / "hip_stand_in.c", "-o", library]
    subprocess.run(command, check=True)
    return library


@pytest.fixture
def calls(stand_in, tmp_path, monkeypatch):
    """A function that gives the calls so far. A copy of the library is a runtime with nothing loaded."""
    record = tmp_path / "record"
    record.touch()
    monkeypatch.setenv("HIP_RECORD", str(record))
    monkeypatch.setenv("RR_HIP_LIBRARY", str(shutil.copy(stand_in, tmp_path)))
    return lambda: [json.loads(line) for line in record.read_text().splitlines()]


def launch_of(kernel, args, grid, stream=0):
    shape = {"grid": grid, "block": [256, 1, 1], "stream": stream}
    return {"call": "launch", "kernel": "transpose", **shape, "kernarg": kernel.pack(args).hex()}


def test_a_code_object_is_a_shared_amdgpu_elf(compiled, tmp_path):
    image = compiled.code_object()
    shared_object, amdgpu, gfx942 = 3, 224, 0x4C
    assert (image[:4], image[16], image[18], image[48]) == (b"\x7fELF", shared_object, amdgpu, gfx942)
    assert b"transpose.kd\0" in image
    output = tmp_path / "out.hsaco"
    assert opt.main([str(TRANSPOSE), "-p", "rr-compile{target=gfx942}", "-t", "hsaco", "-o", str(output)]) == 0
    assert output.read_bytes() == image


def test_without_llvm_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ROCM_PATH", str(tmp_path))
    with pytest.raises(rr.Error, match=r"llvm-mc was not found; install LLVM .* or set ROCM_PATH"):
        rr.compile(TRANSPOSE.read_text(), target="gfx942").code_object()


def test_launches_load_the_module_once_for_each_device(compiled, calls, monkeypatch):
    kernel = compiled.kernels["transpose"]
    kernel.launch(ARGS)
    kernel.launch(ARGS, grid=7, stream=0x7FFF_0000_0010)
    pickle.loads(pickle.dumps(kernel)).launch(ARGS, (65536, 1), SimpleNamespace(cuda_stream=5))
    monkeypatch.setenv("HIP_DEVICE", "1")
    kernel.launch(ARGS, stream=SimpleNamespace(ptr=6))
    load = {"call": "load", "image": compiled.code_object().hex()}
    assert calls() == [
        load,
        launch_of(kernel, ARGS, [4, 1, 1]),
        launch_of(kernel, ARGS, [7, 1, 1], 0x7FFF_0000_0010),
        launch_of(kernel, ARGS, [65536, 1, 1], 5),
        load,
        launch_of(kernel, ARGS, [4, 1, 1], 6),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": 65537}, r"beyond its max_workgroups \[65536, 1, 1\]"),
        ({"grid": (1, 1, 2)}, "beyond its max_workgroups"),
        *[({"grid": grid}, "a grid is one to three numbers") for grid in (-1, 2.0, True, (), (1, 1, 1, 1), "4")],
        *[({"stream": stream}, "stream must be") for stream in ("0", -1, 2**64, 1.0)],
        ({"args": ARGS | {"src": SimpleNamespace(data_ptr=lambda: 64, is_cuda=False)}}, "not in a GPU's memory"),
        ({"args": ARGS | {"rows": 0}, "grid": 1}, "'rows' is 0, outside its range"),
    ],
)
def test_a_bad_launch_never_reaches_the_runtime(compiled, calls, options, message):
    with pytest.raises(rr.Error, match=message):
        compiled.kernels["transpose"].launch(**{"args": ARGS} | options)
    assert calls() == []


def test_grids_that_hip_cannot_take(calls):
    kernel = rr.compile("rrexpr.kernel @k workgroup_size [256, 1, 1] {}", target="gfx942").kernels["k"]
    kernel.launch({}, grid=(4, 0))
    with pytest.raises(rr.Error, match=r"2\^32 or more work-items"):
        kernel.launch({}, grid=2**24)
    with pytest.raises(rr.Error, match="the caller must choose its grid"):
        kernel.launch({})
    assert calls() == []


def test_failures_of_the_runtime(compiled, calls, monkeypatch, tmp_path):
    monkeypatch.setenv("HIP_DEVICE", "-1")
    with pytest.raises(rr.Error, match=r"hipGetDevice failed: no device \(100\)"):
        compiled.kernels["transpose"].launch(ARGS)
    monkeypatch.setenv("RR_HIP_LIBRARY", str(tmp_path / "absent.so"))
    with pytest.raises(rr.Error, match=r"cannot load the HIP runtime .*absent\.so"):
        compiled.kernels["transpose"].launch(ARGS)


def test_the_cpp_example_launches_as_python_does(compiled, stand_in, calls, tmp_path):
    formats = ["-t", "c-header", "-t", "hsaco"]
    assert batch.main([str(TRANSPOSE), "--target", "gfx942", *formats, "-o", str(tmp_path), "-j1"]) == 0
    program, source = tmp_path / "transpose", EXAMPLES / "hip" / "transpose.cpp"
    subprocess.run([require("g++"), *HIP_OPTIONS, "-I", tmp_path, source, stand_in, "-o", program], check=True)
    done = subprocess.run([program, "transpose.hsaco"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "990 of 990 elements are wrong\n"  # The stand-in runs no kernel.
    load, src, dst, launch = calls()
    assert load == {"call": "load", "path": "transpose.hsaco"}
    args = ARGS | {"src": src["address"], "dst": dst["address"]}
    assert launch == launch_of(compiled.kernels["transpose"], args, [4, 1, 1])


@pytest.mark.parametrize("grid", [None, (1, 65540), (1, 1, 65537)])
def test_ids_in_y_and_z_never_wrap(grid):
    source = """rrexpr.kernel @k workgroup_size [1, 1, 1] max_workgroups [1, 100000, 100000] {
      %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
      %n = rrexpr.command_arg "n" : ui32
      %one = rrexpr.constant 1 : ui32
      rrexpr.workgroups %one, %n, %one : ui32
      %y = rrexpr.workgroup_id y : ui32
      rrexpr.store %one, %p[%y] : !rrexpr.ptr<ui32>, ui32
    }"""
    with pytest.raises(rr.Error, match="workgroups that HIP launches"):
        rr.compile(source, "gfx1201").kernels["k"].launch({"p": 4096, "n": 65540}, grid)
    with pytest.raises(rr.Error, match="workgroups that HIP launches"):
        rr.run(source, {"p": "zeros:65540", "n": 65540}, target="gfx1201", workgroups=grid)
