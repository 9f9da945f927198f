"""A `gpu.func` through MLIR's own lowering, with what a careful user would add.

Memref descriptors give way to bare global pointers and the sizes that are used. `noalias` and ranges, which MLIR
drops, are kept. Addresses are `inbounds`, the grid comes as arguments, and `exp`, `log2` and roots are the bare
instructions. Atomics are relaxed and a barrier orders only LDS, as ours do.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.toolchain import run_tool

TUNINGS = (
    (),
    ("-unroll-runtime", "-unroll-allow-partial", "-unroll-max-count=8", "-unroll-partial-threshold=400"),
    ("-amdgpu-sched-strategy=max-ilp",),
)
"""`-O3` leaves most loops of unknown length rolled. Whoever tunes a kernel would try the other two."""

_POINTER = "ptr addrspace(1)"
_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}
_BARE = {"exp": "exp2", "exp2": "exp2", "log2": "log", "sqrt": "sqrt", "rsqrt": "rsq"}
_LOG2_E = "0x3FF7154760000000"
_EDITS = {
    r"\bptr\b(?! addrspace)": _POINTER,
    r"getelementptr (?!inbounds)": "getelementptr inbounds nuw ",
    r"call (i32 @llvm\.amdgcn\.workgroup\.id)": r"call range(i32 0, 2147483647) \1",
    rf"(call [^@\n]*)@(?:llvm\.|__ocml_)({'|'.join(_BARE)})[._]f32\(": r"\1@bare.\2(",
    r"(atomicrmw \w+ ptr addrspace\(3\) .*) acq_rel": r'\1 syncscope("workgroup") monotonic',
    r"(atomicrmw .*) acq_rel(.*)": r'\1 syncscope("agent") monotonic\2, !amdgpu.no.fine.grained.memory !{}',
    r"(atomicrmw fadd .*)": r"\1, !amdgpu.ignore.denormal.mode !{}",
    r'(?m)(fence syncscope\("workgroup"\) \w+)$': r'\1, !mmra !{!"amdgpu-synchronize-as", !"local"}',
    r"define amdgpu_kernel void @\w+\((.*)\) #.*": r"define internal void @kernel.body(\1) alwaysinline convergent {",
}
_SIGNATURE = re.compile(r"(?s)gpu\.func @(\w+)\(([^()]*)\).*?known_block_size = array<i32: (\d+), (\d+), (\d+)>")
_PARAMETER = re.compile(r"\s*(\w+): (?:memref<((?:(?:\?|\d+)x)*)(\w+)>|(\w+))\s*(\{.*\})?,?\s*")


class _Argument(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    type: str
    attributes: str


class _Parameter(NamedTuple):
    name: str
    element: str
    shape: list[str] | None
    attributes: str


def _bits(mlir_type: str) -> int:
    return int(mlir_type.lstrip("bfi"))


def _integer(name: str, bits: int, low: int, end: int) -> _Argument:
    wrapped_end = end - (1 << bits) if end >> (bits - 1) > 0 else end
    return _Argument(name, np.dtype(f"i{bits // 8}"), f"i{bits}", f"range(i{bits} {low}, {wrapped_end})")


class LoweredKernel:
    """`llvm_ir` takes the arguments by our names, but only those that it uses."""

    def __init__(self, text: str, target: str, index_bits: int) -> None:
        self._text, self._index_bits = re.sub(r"//.*", "", text), index_bits
        found = _SIGNATURE.search(self._text)
        if found is None:
            raise Error("the file must hold a gpu.func with a known_block_size")
        self._name, self._size = found[1], [int(found[axis]) for axis in (3, 4, 5)]
        self._parameters = [self._parameter(each) for each in found[2].split("%")[1:]]
        self.mlir = self._without_library(target)
        body = lower(self.mlir, target, index_bits)
        arguments = sorted(self._all_arguments(), key=lambda argument: -argument.dtype.itemsize)
        code = self._inlined(body, arguments, []).partition("define amdgpu_kernel")[2].partition("\n")[2]
        self._arguments = [argument for argument in arguments if re.search(rf"%in\.{argument.name}\b", code)]
        self.llvm_ir = self._inlined(body, self._arguments, [each for each in arguments if each not in self._arguments])

    def pack(self, values: Mapping[str, Any]) -> bytes:
        packed = b"".join(np.array(values[argument.name], argument.dtype).tobytes() for argument in self._arguments)
        return packed + bytes(-len(packed) % 8)

    def _parameter(self, text: str) -> _Parameter:
        found = _PARAMETER.fullmatch(text.replace(": index", f": i{self._index_bits}"))
        if found is None:
            raise Error(f"%{text.strip()} is not an integer, a float, or a plain memref of them")
        shape = found[2].split("x")[:-1] if found[3] else None
        return _Parameter(found[1], found[3] or found[4], shape, found[5] or "")

    def _without_library(self, target: str) -> str:
        """MLIR would ask a device library for the sizes of the grid and the workgroup."""
        text = re.sub(r"(gpu\.func [^)]*)", r"\1, %grid.x: i32, %grid.y: i32, %grid.z: i32", self._text)
        for axis, size in zip("xyz", self._size):
            bound = rf" +{axis}( upper_bound \d+)?"
            ids = rf"%group.\1 = gpu.block_id {axis} %item.\1 = gpu.thread_id {axis}"
            total = rf"affine.apply affine_map<()[s0, s1] -> (s0 * {size} + s1)>()[%group.\1, %item.\1]"
            text = re.sub(rf"%(\w+) = gpu\.global_id{bound}", rf"{ids} %\1 = {total}", text)
            text = re.sub(rf"gpu\.grid_dim{bound}", f"arith.index_cast %grid.{axis} : i32 to index", text)
            text = re.sub(rf"gpu\.block_dim{bound}", f"arith.constant {size} : index", text)
        if target.startswith("gfx12"):  # MLIR's DPP lowering takes every wave for 64 lanes.
            text = re.sub(r"(gpu\.subgroup_reduce \w+ %\w+( uniform)?) :", r"\1 cluster(size = 32) :", text)
        return text

    def _all_arguments(self) -> Iterator[_Argument]:
        for name, element, shape, attributes in self._parameters:
            bits = _bits(element)
            if shape is not None:
                promises = "noalias " * ("llvm.noalias" in attributes) + f"align {bits // 8}"
                yield _Argument(name, np.dtype("u8"), _POINTER, promises)
                dynamic = [f"{name}_size{axis}" for axis, size in enumerate(shape) if size == "?"]
                yield from (_integer(size, self._index_bits, 0, 1 << self._index_bits - 1) for size in dynamic)
            elif bounds := re.search(r"constant_range<i\d+, (-?\d+), (-?\d+)>", attributes):
                yield _integer(name, bits, int(bounds[1]), int(bounds[2]))
            else:
                yield _Argument(name, np.dtype(f"{element[0]}{bits // 8}"), _FLOATS.get(element, element), "")
        for axis in "xyz":
            bound = re.search(rf"gpu\.grid_dim +{axis} upper_bound (\d+)", self._text)
            yield _integer(f"grid_{axis}", 32, 1, int(bound[1]) + 1 if bound else 1 << 31)

    def _descriptor(self, memref: str, shape: list[str], code: list[str]) -> list[str]:
        """The values into which MLIR expands a memref. The products that give its strides go to `code`."""
        index = f"i{self._index_bits}"
        sizes = [f"%in.{memref}_size{axis}" if size == "?" else size for axis, size in enumerate(shape)]
        strides = ["1"] if sizes else []
        for size in reversed(sizes[1:]):
            stride = f"%stride.{len(code)}"
            code.append(f"{stride} = mul nuw nsw {index} {strides[0]}, {size}")
            strides.insert(0, stride)
        return [f"{_POINTER} %in.{memref}"] * 2 + [f"{index} {value}" for value in ("0", *sizes, *strides)]

    def _inlined(self, body: str, arguments: list[_Argument], unused: list[_Argument]) -> str:
        for old, new in _EDITS.items():
            body = re.sub(old, new, body)
        code = [f"%in.{argument.name} = freeze {argument.type} poison" for argument in unused]
        passed = []
        for name, element, shape, _ in self._parameters:
            scalar = f"{_FLOATS.get(element, element)} %in.{name}"
            passed += [scalar] if shape is None else self._descriptor(name, shape, code)
        passed += [f"i32 %in.grid_{axis}" for axis in "xyz"]
        declared = ", ".join(f"{each.type} noundef {each.attributes} %in.{each.name}" for each in arguments)
        items, size = math.prod(self._size), ", ".join(f"i32 {count}" for count in self._size)
        lines = [
            'target triple = "amdgcn-amd-amdhsa"',
            body,
            *map(_bare_function, _BARE),
            f'define amdgpu_kernel void @{self._name}({declared}) "amdgpu-flat-work-group-size"="{items},{items}"',
            f'"uniform-work-group-size"="true" !reqd_work_group_size !{{{size}}} {{',
            *code,
            f"call void @kernel.body({', '.join(passed)})",
            "ret void }",
        ]
        passes = "-passes=always-inline,function(instsimplify,adce)"
        return run_tool("opt", "-S", passes, stdin="\n".join(lines).encode()).decode()


def lower(text: str, target: str, index_bits: int) -> str:
    """`mlir-opt | mlir-translate`."""
    passes = [f"test-gpu-subgroup-reduce-lowering{{expand-to-shuffles target={target}}}"] * ("subgroup_reduce" in text)
    to_rocdl = f"convert-gpu-to-rocdl{{chipset={target} index-bitwidth={index_bits}}}"
    passes += ["lower-affine", "convert-scf-to-cf", f"gpu.module({to_rocdl})", "reconcile-unrealized-casts"]
    pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
    module = run_tool("mlir-opt", pipeline, "--mlir-print-local-scope", stdin=text.encode()).decode()
    inner = re.sub(r"(?s).*?gpu\.module @\w+(.*)\}\s*$", r"module\1", module)
    return run_tool("mlir-translate", "--mlir-to-llvmir", stdin=inner.encode()).decode()


def _bare_function(name: str) -> str:
    scaled = f"%y = fmul float %x, {_LOG2_E if name == 'exp' else 1.0}"
    body = f"{scaled} %z = call float @llvm.amdgcn.{_BARE[name]}.f32(float %y) ret float %z"
    return f"define internal float @bare.{name}(float %x) alwaysinline {{ {body} }}"
