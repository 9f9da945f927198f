"""What the host pays: to compile, to pack a launch's arguments, and to start `rr-opt`."""

import itertools
import struct
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean, median

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import Type

from . import baseline
from .baseline.mlir import LoweredKernel, lower
from .cases import Case
from .tables import progress, table
from .whole_cases import WholeKernel

_ROUNDS = 5
_PACKS_A_ROUND = 1000

_Pair = tuple[float, float]
"""Seconds for our job, and for the one that it is compared with."""


def race(
    ours: Callable[[], object],
    theirs: Callable[[], object],
    calls: int = 1,
    clock: Callable[[], float] = time.perf_counter,
) -> _Pair:
    """The median time of a call. The two take turns, so that they share the machine's moods."""

    def seconds(job: Callable[[], object]) -> float:
        start = clock()
        for _ in range(calls):
            job()
        return (clock() - start) / calls

    _warm_up, *times = [(seconds(ours), seconds(theirs)) for _ in range(1 + _ROUNDS)]
    our_times, their_times = zip(*times)
    return median(our_times), median(their_times)


def compile_time(cases: Sequence[Case], whole_kernels: Sequence[WholeKernel], target: str) -> str:
    """`rr.compile` in a warm process, from text, beside LLVM's processes, and for a whole kernel MLIR's too."""

    def copies(text: str, name: str) -> Iterator[str]:
        """A new name each time, so that no cache of whole kernels could answer."""
        return (text.replace(f"@{name}", f"@{name}_{n}") for n in itertools.count())

    def straight_times(case: Case) -> _Pair:
        texts, llvm_ir = copies(case.text, case.kernel.name), baseline.emit(case.body)
        return race(lambda: rr.compile(next(texts), target), lambda: baseline.compile_ir(llvm_ir, target))

    def whole_times(kernel: WholeKernel) -> _Pair:
        texts, lowered = copies(kernel.text, kernel.path.stem), LoweredKernel(kernel.text, target, kernel.index_bits)

        def theirs() -> None:
            lower(lowered.mlir, target, kernel.index_bits)
            baseline.compile_ir(lowered.llvm_ir, target)

        return race(lambda: rr.compile(WholeKernel(kernel.path, next(texts)).module, target), theirs)

    chosen = [kernel for kernel in whole_kernels if target in kernel.targets]
    times = {
        "straight-line, beside `opt` and `llc`": [straight_times(case) for case in progress(cases, "compile time")],
        "whole, beside `mlir-opt` to `llc`": [whole_times(kernel) for kernel in progress(chosen, "compile time")],
    }
    return _summary("`rr.compile`", "theirs", "ms", times)


def pack_time(cases: Sequence[Case], target: str) -> str:
    """`pack()` beside a bare `struct.pack` of the command arguments from the same dict."""

    def times(case: Case) -> _Pair:
        signature = case.kernel.signature
        addresses = {name: 0x7F00_0000_0000 for name, argument in signature.items() if argument.type.is_pointer}
        arguments = case.launches[0].arguments | addresses
        pack = rr.compile(case.text, target=target).kernels[case.kernel.name].pack
        layout = "<" + "".join(_struct_code(argument.type) for argument in signature.values())
        names = list(signature)
        return race(
            lambda: pack(arguments),
            lambda: struct.pack(layout, *[arguments[n] for n in names]),
            _PACKS_A_ROUND,
            time.process_time,
        )

    return _summary(
        "`pack()`", "`struct.pack`", "µs", {"straight-line": [times(case) for case in progress(cases, "pack")]}
    )


def _struct_code(t: Type) -> str:
    code = ({2: "e", 4: "f", 8: "d"} if t.is_float else {1: "B", 2: "H", 4: "I", 8: "Q"})[t.size]
    return code.lower() if t.is_signed else code


def start_up_time(cases: Sequence[Case], target: str) -> str:
    """`rr-opt` compiling a kernel, beside `xdsl-opt` on an empty module. Every fifth kernel is enough."""

    def run(program: str, *arguments: str | Path) -> None:
        subprocess.run(
            [Path(sysconfig.get_path("scripts"), program), *arguments], stdout=subprocess.DEVNULL, check=True
        )

    def times(case: Case) -> _Pair:
        with tempfile.TemporaryDirectory() as folder:
            kernel, empty = Path(folder, "kernel.mlir"), Path(folder, "empty.mlir")
            kernel.write_text(case.text, "utf-8")
            empty.write_text("builtin.module {}\n", "utf-8")
            options = "-p", f"rr-compile{{target={target}}}", "-t", "amdgpu-asm"
            return race(lambda: run("rr-opt", kernel, *options), lambda: run("xdsl-opt", empty))

    found = [times(case) for case in progress(cases[::5], "start-up")]
    return _summary("`rr-opt`", "`xdsl-opt`, empty", "s", {"straight-line": found})


def _summary(ours: str, theirs: str, unit: str, groups: Mapping[str, Sequence[_Pair]]) -> str:
    def row(kind: str, times: Sequence[_Pair]) -> list[str]:
        scale, ratios = {"s": 1, "ms": 1e3, "µs": 1e6}[unit], [our / their for our, their in times]
        means = [f"{scale * geometric_mean(column):.3g} {unit}" for column in zip(*times)]
        return [f"{len(times)} {kind}", *means, f"{geometric_mean(ratios):.2f}", f"{max(ratios):.2f}"]

    rows = [row(kind, times) for kind, times in groups.items() if times]
    return table(["geometric mean of kernels", ours, theirs, "ratio", "worst ratio"], rows)
