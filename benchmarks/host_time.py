"""What the host pays: to compile, to pack a launch's arguments, and to start `rr-opt`."""

import itertools
import struct
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import Type

from . import baseline
from .cases import Case
from .tables import progress, table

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


def compile_time(cases: Sequence[Case], target: str) -> str:
    """`rr.compile` in a warm process, beside the `opt` and `llc` processes."""

    def times(case: Case) -> _Pair:
        # A new name each time, so that no cache of whole kernels could answer.
        symbol, llvm_ir = f"@{case.kernel.name}", baseline.emit(case.body)
        copies = (case.text.replace(symbol, f"{symbol}_{n}") for n in itertools.count())
        return race(lambda: rr.compile(next(copies), target=target), lambda: baseline.compile_ir(llvm_ir, target))

    return _summary("`rr.compile`", "`opt` and `llc`", "ms", [times(case) for case in progress(cases, "compile time")])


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

    return _summary("`pack()`", "`struct.pack`", "µs", [times(case) for case in progress(cases, "pack")])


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

    return _summary("`rr-opt`", "`xdsl-opt`, empty", "s", [times(case) for case in progress(cases[::5], "start-up")])


def _summary(ours: str, theirs: str, unit: str, times: Sequence[_Pair]) -> str:
    scale, ratios = {"s": 1, "ms": 1e3, "µs": 1e6}[unit], [our / their for our, their in times]
    means = [f"{scale * geometric_mean(column):.3g} {unit}" for column in zip(*times)]
    row = [f"geometric mean of {len(times)}", *means, f"{geometric_mean(ratios):.2f}", f"{max(ratios):.2f}"]
    return table(["kernels", ours, theirs, "ratio", "worst ratio"], [row])
