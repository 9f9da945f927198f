"""Code objects, and launches on a stand-in for the HIP runtime that is built against HIP's own header."""

import ctypes
import pickle
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.hip import HIP_OPTIONS, Launched
from support.tools import require

import rocroller_dialect as rr
from rocroller_dialect.cli import batch, opt

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
TRANSPOSE = EXAMPLES / "transpose.mlir"
ARGS = {"src": 0x7F00_0000_0000, "dst": 0x7F00_0010_0000, "rows": 30, "cols": 33}


@pytest.fixture(scope="module")
def compiled():
    require("llvm-mc")
    require("ld.lld")
    return rr.compile(TRANSPOSE.read_text(), target="gfx942")


def launch_of(kernel, args, grid, stream=0):
    return Launched("transpose", grid, (256, 1, 1), stream, kernel.pack(args))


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


def test_launches_load_the_module_once_for_each_device(compiled, hip):
    kernel, hip.executes = compiled.kernels["transpose"], False
    kernel.launch(ARGS)
    kernel.launch(ARGS, grid=7, stream=0x7FFF_0000_0010)
    pickle.loads(pickle.dumps(kernel)).launch(ARGS, (65536, 1), SimpleNamespace(cuda_stream=5))
    assert hip.images == [compiled.code_object()]
    hip.device = 1
    kernel.launch(ARGS, stream=SimpleNamespace(ptr=6))
    assert hip.images == [compiled.code_object()] * 2
    assert hip.launches == [
        launch_of(kernel, ARGS, (4, 1, 1)),
        launch_of(kernel, ARGS, (7, 1, 1), 0x7FFF_0000_0010),
        launch_of(kernel, ARGS, (65536, 1, 1), 5),
        launch_of(kernel, ARGS, (4, 1, 1), 6),
    ]


def test_a_launch_transposes(compiled, hip):
    src, dst = np.arange(990, dtype=np.float32), np.zeros(990, np.float32)
    addresses = {"src": hip.allocate(src.view(np.uint8)), "dst": hip.allocate(dst.view(np.uint8))}
    compiled.kernels["transpose"].launch(ARGS | addresses)
    assert (dst.reshape(33, 30) == src.reshape(30, 33).T).all()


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
def test_a_bad_launch_never_reaches_the_runtime(compiled, hip, options, message):
    with pytest.raises(rr.Error, match=message):
        compiled.kernels["transpose"].launch(**{"args": ARGS} | options)
    assert hip.launches == []


def test_grids_that_hip_cannot_take(hip):
    kernel = rr.compile("rrexpr.kernel @k workgroup_size [256, 1, 1] {}", target="gfx942").kernels["k"]
    kernel.launch({}, grid=(4, 0))
    with pytest.raises(rr.Error, match=r"2\^32 or more work-items"):
        kernel.launch({}, grid=2**24)
    with pytest.raises(rr.Error, match="the caller must choose its grid"):
        kernel.launch({})
    assert hip.launches == []


def test_failures_of_the_runtime(compiled, hip, monkeypatch, tmp_path):
    hip.device = None
    with pytest.raises(rr.Error, match=r"HIP finds no GPU; hipGetDevice failed: no device \(100\)"):
        compiled.kernels["transpose"].launch(ARGS)
    monkeypatch.setenv("RR_HIP_LIBRARY", str(tmp_path / "absent.so"))
    with pytest.raises(rr.Error, match=r"cannot load the HIP runtime .*absent\.so"):
        compiled.kernels["transpose"].launch(ARGS)


def test_the_cpp_example_transposes(hip, tmp_path, capfd):
    """It is built as a library, because the stand-in lives in this process."""
    formats = ["-t", "c-header", "-t", "hsaco"]
    assert batch.main([str(TRANSPOSE), "--target", "gfx942", *formats, "-o", str(tmp_path), "-j1"]) == 0
    program, source = tmp_path / "transpose.so", EXAMPLES / "hip" / "transpose.cpp"
    options = ["-I", tmp_path, "-shared", "-fPIC"]
    subprocess.run([require("g++"), *HIP_OPTIONS, *options, source, hip.path, "-o", program], check=True)
    words = (ctypes.c_char_p * 2)(b"transpose", bytes(tmp_path / "transpose.hsaco"))
    assert ctypes.CDLL(program).main(2, words) == 0
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == "0 of 990 elements are wrong\n"
    assert hip.allocations == {}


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
