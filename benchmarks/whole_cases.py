"""The kernels of `whole/`, each a `gpu.func` under comment lines that say how to launch and to check it.

    // launch: workgroups=2,1 x=random:30x33 n=990     a launch to check and to measure
    // check: ...                                      one only to check: few trips, tiny sizes, memrefs that overlap
    // gpu: ...                                        one that is large enough to fill a GPU
    // expect: y[:] = x.T                              Python, run on copies of the buffers, with `np` and `fma`
    // tolerance: y=1e-5                               of |expected| + the buffer's RMS, or `unordered`; else exact
    // targets: gfx942 gfx950                          without it, all
    // index_bitwidth: 32                              the option of `convert-gpu-to-rrexpr`

A buffer is `zeros`, `random`, `shuffled`, `below:LIMIT`, `sorted:LIMIT` or `inside:OTHER:FIRST`, and then its shape.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from rocroller_dialect.checks.evaluator.arrays import Array
from rocroller_dialect.checks.run.buffers import dtype_of
from rocroller_dialect.checks.run.launches import counts, pairs
from rocroller_dialect.core.datatypes import Type
from rocroller_dialect.core.files import read_text
from rocroller_dialect.core.targets import TARGETS
from rocroller_dialect.formats.mlir.from_gpu import GpuToRrexpr
from rocroller_dialect.graph.lift import kernels, lift_kernel
from rocroller_dialect.ops.parsing import new_context, parse

FOLDER = Path(__file__).with_name("whole")
FILES = sorted(FOLDER.glob("*.mlir"))


class Inside(NamedTuple):
    """A memref that lies in another's buffer."""

    other: str
    first: int
    shape: tuple[int, ...]


@dataclass
class Case:
    is_measured: bool
    workgroups: list[int]
    scalars: dict[str, Any] = field(default_factory=dict)
    """The numbers that the kernel takes: parameters, sizes of memrefs, and the grid."""
    buffers: dict[str, Array] = field(default_factory=dict)
    views: dict[str, Inside] = field(default_factory=dict)


class WholeKernel:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path, self.text = path, read_text(path) if text is None else text

    @property
    def index_bits(self) -> int:
        return 32 if self.lines("index_bitwidth") == ["32"] else 64

    def lines(self, key: str) -> list[str]:
        return re.findall(rf"^// {key}: ?(.*)$", self.text, re.MULTILINE)

    @property
    def targets(self) -> list[str]:
        return " ".join(self.lines("targets")).split() or list(TARGETS)

    @cached_property
    def module(self) -> ModuleOp:
        """As `rrexpr`."""
        module = parse(self.text, str(self.path))
        if "gpu.func" in self.text:
            GpuToRrexpr(index_bitwidth=self.index_bits).apply(new_context(), module)
        return module

    def cases(self, keys: Sequence[str] = ("launch", "check")) -> Iterator[Case]:
        launch = lift_kernel(next(kernels(self.module))).kernel
        assert launch is not None
        types = {name: argument.type for name, argument in launch.signature.items()}
        lines = [(key != "check", line) for key in keys for line in self.lines(key)]
        for seed, (is_measured, line) in enumerate(lines):
            settings = pairs(line.split())
            case = Case(is_measured, [*counts(settings.pop("workgroups")), 1, 1][:3])
            _fill(case, settings, types, np.random.default_rng(seed))
            yield case

    def expected(self, case: Case) -> dict[str, Array]:
        buffers = {name: array.copy() for name, array in case.buffers.items()}
        views = {
            name: buffers[other].ravel()[first : first + math.prod(shape)].reshape(shape)
            for name, (other, first, shape) in case.views.items()
        }
        with np.errstate(over="ignore", under="ignore"):
            exec("\n".join(self.lines("expect")), {"np": np, "fma": _fma, **case.scalars, **buffers, **views})
        return buffers

    def wrong_buffers(self, case: Case, after: Mapping[str, Array]) -> list[str]:
        """Inputs count too: nothing else may change."""
        tolerances = pairs(" ".join(self.lines("tolerance")).split())
        expected = self.expected(case)
        return [name for name in expected if not _agree(after[name], expected[name], tolerances.get(name))]


def _fill(case: Case, settings: Mapping[str, str], types: Mapping[str, Type], rng: np.random.Generator) -> None:
    numbers: dict[str, Any] = dict(zip(("grid_x", "grid_y", "grid_z"), case.workgroups))
    for name, text in settings.items():
        t = types[name]
        if not t.is_pointer:
            numbers[name] = float(dtype_of(t).type(text)) if t.is_float else int(text)
            continue
        kind, *details, last = text.split(":")
        shape = tuple(map(int, last.split("x")))
        # A memref of one axis may be given any shape, which only `expect` sees.
        has_one_axis = f"{name}_size0" in types and f"{name}_size1" not in types
        numbers |= {f"{name}_size{axis}": n for axis, n in enumerate([math.prod(shape)] if has_one_axis else shape)}
        if kind == "inside":
            case.views[name] = Inside(details[0], int(details[1]), shape)
        else:
            element = t.inner.scalar
            contents = _contents(kind, [*map(int, details)], math.prod(shape), element, rng)
            case.buffers[name] = contents.astype(dtype_of(element)).reshape(shape)
    case.scalars = {name: number for name, number in numbers.items() if name in types}


def _contents(kind: str, limit: list[int], count: int, t: Type, rng: np.random.Generator) -> Array:
    match kind:
        case "zeros":
            return np.zeros(count)
        case "shuffled":
            return rng.permutation(count)
        case "below":
            return rng.integers(0, limit[0], count)
        case "sorted":
            return np.sort([0, *rng.integers(0, limit[0] + 1, count - 2), limit[0]])
    if t.is_float:
        return np.asarray(rng.uniform(-1, 1, count) * rng.choice([0.125, 1, 4, 8], count))
    return rng.integers(t.min, t.max, count, endpoint=True) >> rng.integers(0, t.bits, count)


def _fma(a: Any, b: Any, c: Any) -> Array:
    """In f32, through a double. That rounds twice about once in 2^29 times."""
    return np.asarray(np.asarray(a, float) * np.asarray(b, float) + np.asarray(c, float), np.float32)


def _agree(found: Array, expected: Array, tolerance: str | None) -> bool:
    found, expected = found.ravel(), expected.ravel()
    if tolerance == "unordered":
        return np.sort(found).tobytes() == np.sort(expected).tobytes()
    if found.tobytes() == expected.tobytes() or tolerance is None:
        return found.tobytes() == expected.tobytes()
    exact = expected.astype(float)
    allowed = float(tolerance) * (abs(exact) + np.sqrt(np.mean(exact**2)))
    return bool(np.all(abs(found.astype(float) - exact) <= allowed))
