"""Each example gives NumPy's answer under rr-run, and LLVM assembles it."""

import runpy
import sys

import ml_dtypes
import numpy as np
import pytest
from support.kernels import ROOT, launches
from support.tools import assemble

import rocroller_dialect as rr
from rocroller_dialect import builder as rb
from rocroller_dialect.checks.simulator import read_assembly
from rocroller_dialect.cli.run import main
from rocroller_dialect.core.targets import TARGETS

every_target = pytest.mark.parametrize("target", TARGETS)


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))[name]


@pytest.fixture
def rr_run(tmp_path, capsys):
    """Runs a kernel through the command, with arrays as files, and expects the references."""

    def file(name, array):
        np.save(tmp_path / f"{name}.npy", array)
        return tmp_path / f"{name}.npy"

    def run(kernel, target, args, references, *options):
        (tmp_path / "k.mlir").write_text(str(kernel))
        words = [f"--arg={name}={file(name, v) if isinstance(v, np.ndarray) else v}" for name, v in args.items()]
        words += [f"--expect={name}={file(f'{name}-reference', array)}" for name, array in references.items()]
        status = main([str(tmp_path / "k.mlir"), f"--target={target}", *words, *options])
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        assert "agrees with the evaluator" in out and "too approximate" not in out
        assert out.count("is as expected") == len(references)

    return run


def instructions(source):
    return [line.text for line in read_assembly(rr.compile(source, target="gfx942").assembly).code]


def test_the_builder_s_transpose_gives_the_instructions_of_the_text():
    assert instructions(example("transpose")().module()) == instructions((ROOT / "examples/transpose.mlir").read_text())


@pytest.mark.parametrize(
    "command",
    [
        *("transpose", "softmax", "rmsnorm gfx950", "top2 gfx1201", "gemm gfx950 mxfp4"),
        *("tuned_gemm", "flash_attention", "histogram"),
    ],
)
def test_each_prints_a_kernel_with_a_sound_launch(command, monkeypatch, capsys, tmp_path):
    name, *options = command.split()
    monkeypatch.setattr(sys, "argv", [name, *options])
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    (tmp_path / "k.mlir").write_text(capsys.readouterr().out)
    runner, [launch] = launches(tmp_path / "k.mlir", *options[:1])
    assert all(buffer.data.any() for buffer in runner.evaluate(launch).values())


@every_target
def test_softmax(target, rr_run):
    logits = np.random.default_rng(0).normal(0, 4, (5, 1001)).astype(np.float32)
    powers = np.exp(logits.astype(float) - logits.max(axis=1, keepdims=True))
    args = {"rows": 5, "cols": 1001, "src": logits, "dst": "zeros:5005"}
    rr_run(example("softmax")(target), target, args, {"dst": powers / powers.sum(1, keepdims=True)}, "--rtol=1e-5")


@pytest.mark.parametrize(("target", "rows", "cols"), [*((target, 3, 999) for target in TARGETS), ("gfx950", 1, 32768)])
def test_rmsnorm(target, rows, cols, rr_run):
    rng = np.random.default_rng(0)
    src, weights = rng.normal(0, 3, (rows, cols)).astype(np.float16), rng.normal(1, 0.5, cols).astype(np.float16)
    wide = src.astype(float)
    scaled = wide / np.sqrt((wide**2).mean(axis=1, keepdims=True) + 1e-6) * 150 * weights
    fp8 = ml_dtypes.float8_e4m3fnuz if target == "gfx942" else ml_dtypes.float8_e4m3fn
    largest = float(ml_dtypes.finfo(fp8).max)
    assert (abs(scaled) > 1.1 * largest).any()
    args = {"rows": rows, "cols": cols, "epsilon": 1e-6, "scale": 150, "src": src, "weights": weights}
    args["dst"] = f"zeros:{src.size}"
    rr_run(example("rmsnorm")(target), target, args, {"dst": scaled.clip(-largest, largest).astype(fp8).view(np.uint8)})


@every_target
def test_top2(target, rr_run):
    logits = np.random.default_rng(0).normal(0, 2, (6, 161)).astype(np.float32)
    logits[1, [160, 7, 71]] = 9
    choices = np.argsort(-logits, axis=1, kind="stable")[:, :2]
    powers = np.exp(np.take_along_axis(logits, choices, axis=1).astype(float))
    args = {"tokens": 6, "experts": 161, "logits": logits, "choices": "zeros:6", "weights": "zeros:6"}
    references = {"choices": choices, "weights": powers / powers.sum(axis=1, keepdims=True)}
    rr_run(example("top2")(target), target, args, references, "--rtol=1e-5")


@pytest.mark.parametrize(
    ("target", "inputs"), [*((target, "f16") for target in TARGETS), ("gfx942", "fp8"), ("gfx950", "mxfp4")]
)
def test_gemm(target, inputs, rr_run):
    """The elements are halves up to 2, so every sum is exact in any order."""
    rng, depth = np.random.default_rng(0), 160 if inputs == "mxfp4" else 80
    a, b = (rng.integers(-4, 5, (rows, depth)) / 2 for rows in (67, 50))
    args = {"m": 67, "n": 50, "k": depth, "a": a, "b": b, "c": "zeros:3350"}
    if inputs == "mxfp4":
        a_scales, b_scales = (2.0 ** rng.integers(-2, 3, (rows, depth // 32)) for rows in (67, 50))
        args |= {"a_scales": a_scales, "b_scales": b_scales}
        a, b = a * a_scales.repeat(32, axis=1), b * b_scales.repeat(32, axis=1)
    rr_run(example("gemm")(target, inputs), target, args, {"c": a @ b.T})


@pytest.mark.parametrize(("target", "inputs"), [*((target, "f16") for target in TARGETS), ("gfx950", "mxfp4")])
def test_tuned_gemm(target, inputs, rr_run):
    """Every sum is exact in any order, so it is rounded once, to f16."""
    rng, depth = np.random.default_rng(0), 512 if inputs == "mxfp4" else 128
    a, b = (rng.integers(-4, 5, (256, depth)) / 2 for _ in "ab")
    args = {"m": 256, "n": 256, "k": depth, "a": a, "b": b, "c": "zeros:16384"}
    if inputs == "mxfp4":
        a_scales, b_scales = (2.0 ** rng.integers(-2, 3, (256, depth // 32)) for _ in "ab")
        args |= {"a_scales": a_scales, "b_scales": b_scales}
        a, b = a * a_scales.repeat(32, axis=1), b * b_scales.repeat(32, axis=1)
    rr_run(example("tuned_gemm")(target, inputs), target, args, {"c": (a @ b.T).astype(np.float16)})


@every_target
def test_flash_attention(target, rr_run):
    rng = np.random.default_rng(0)
    q, k, v = (rng.normal(0, 1, (rows, 128)).astype(np.float16) for rows in (256, 128, 128))
    logits = q.astype(float) @ k.T * 0.2
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    args = {"queries": 256, "keys": 128, "scale": 0.2, "q": q, "k": k, "v": v, "out": np.zeros_like(q)}
    reference = weights / weights.sum(axis=1, keepdims=True) @ v
    rr_run(example("flash_attention")(target), target, args, {"out": reference}, "--rtol=2e-3", "--atol=2e-3")


@every_target
def test_histogram(target, rr_run):
    data = np.random.default_rng(0).binomial(255, 0.9, 4500).astype(np.uint8)
    args = {"size": data.size, "data": data, "counts": np.arange(256)}
    rr_run(example("histogram")(), target, args, {"counts": np.bincount(data, minlength=256) + np.arange(256)})


@every_target
def test_llvm_assembles_them(target):
    kernels = [example("softmax")(target, 128), example("rmsnorm")(target, 128), example("top2")(target)]
    kernels.append(example("gemm")(target, "mxfp4" if target == "gfx950" else "f16"))
    kernels += [example("flash_attention")(target), example("histogram")()]
    assert assemble(rr.compile(rb.module(*kernels), target=target).assembly, target).startswith(b"\x7fELF")
