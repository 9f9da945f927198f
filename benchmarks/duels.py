"""The tuned examples as contests with Triton. Each side chooses its tiles, so figures are those of the whole job."""

import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from rocroller_dialect.checks.run.launch import Invocation
from rocroller_dialect.driver.host.packer import Grid

from .contest import Build, Contest, Tiling, Trial
from .suites import whole_trials
from .whole_cases import WholeKernel

TARGET = "gfx942"
"""On the others, Triton uses forms that the simulator does not run."""

_EXAMPLES = Path(__file__).parents[1] / "examples"
_JOBS = {
    "gemm": (
        "tuned_gemm.py",
        """// launch: workgroups=1 a=random:256x1024 b=random:256x1024 c=random:256x256 m=256 n=256 k=1024
// gpu: workgroups=1 a=random:4096x4096 b=random:8192x4096 c=zeros:4096x8192 m=4096 n=8192 k=4096
// expect: c[:] = a.astype("f4") @ b.astype("f4").T
// tolerance: c=2e-3
""",
    ),
    "attention": (
        "flash_attention.py",
        """// launch: workgroups=1 queries=256 keys=768 scale=0.015625 \
q=random:256x128 k=random:768x128 v=random:768x128 out=random:256x128
// gpu: workgroups=1 queries=131072 keys=768 scale=0.015625 \
q=random:131072x128 k=random:768x128 v=random:768x128 out=zeros:131072x128
// expect: scores = q.astype("f4") @ k.astype("f4").T * scale
// expect: weights = np.exp(scores - scores.max(1, keepdims=True))
// expect: out[:] = weights @ v / weights.sum(1, keepdims=True)
// tolerance: out=4e-3
""",
    ),
}
_TRITON_TYPES = {"gemm": ["*fp16"] * 3 + ["i32"] * 3, "attention": ["*fp16"] * 4 + ["i32", "i32", "fp32"]}
_PACKED_AS = {"*fp16": "u8", "i32": "i4", "fp32": "f4"}
_PROMISES = {"*fp16": [["tt.divisibility", 16], ["tt.pointer_range", 32]], "i32": [["tt.divisibility", 16]], "fp32": []}
_KERNARG_SIZE = 64
"""Triton adds two pointers that these kernels do not read."""


def has_triton() -> bool:
    return find_spec("triton") is not None


def duels() -> Iterator[Contest]:
    for job, (example, header) in _JOBS.items():
        text = subprocess.run([sys.executable, _EXAMPLES / example, TARGET], capture_output=True, text=True, check=True)
        kernel = WholeKernel(Path(job), header + text.stdout.replace("// launch:", "//"))
        small, large = (cache(partial(_trials, kernel, key)) for key in ("launch", "gpu"))
        yield Contest(job, kernel.module, small, large, partial(_triton_builds, job), chooses_tiles=True)


def _trials(kernel: WholeKernel, key: str) -> list[Trial]:
    return [trial._replace(workgroups=None) for trial in whole_trials(kernel, key)]


def _triton_builds(job: str, target: str) -> list[Build]:
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from . import triton_kernels

    function = getattr(triton_kernels, job)
    types = dict(zip(function.arg_names, _TRITON_TYPES[job]))
    promises = {(place,): _PROMISES[kind] for place, kind in enumerate(types.values())}

    def pack(launch: Invocation) -> bytes:
        fields = [np.array(launch.numbers[name], _PACKED_AS[kind]).tobytes() for name, kind in types.items()]
        return b"".join(fields).ljust(_KERNARG_SIZE, b"\0")

    builds = []
    for tile, waves in triton_kernels.TILES[job]:
        source = ASTSource(function, types | dict.fromkeys(tile, "constexpr"), tile, promises)
        options = {"num_warps": waves, "num_stages": 2, "enable_fp_fusion": True}
        built = triton.compile(source, GPUTarget("hip", target, 64), options)
        # Triton asks for its LDS at the launch, and its LLVM spells the triple in a newer way.
        assembly = re.sub(r"(group_segment_fixed_size:? +)0", rf"\g<1>{built.metadata.shared}", built.asm["amdgcn"])
        assembly = re.sub(r"amdgpu[\d.]+-amd-amdhsa-\w*-", "amdgcn-amd-amdhsa--", assembly)
        builds.append(Build(assembly, pack, tiling=Tiling((64 * waves, 1, 1), partial(_grid, tile))))
    return builds


def _grid(tile: Mapping[str, int], numbers: Mapping[str, Any]) -> Grid:
    if "COLS" in tile:
        return numbers["m"] // tile["ROWS"], numbers["n"] // tile["COLS"], 1
    return numbers["queries"] // tile["ROWS"], 1, 1
