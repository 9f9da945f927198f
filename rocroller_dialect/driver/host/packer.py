"""`pack()` and `grid()` for one kernel, each generated once as straight-line Python.

Users' names reach the code as objects in its globals, never as source text.
"""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any

from ...core.datatypes import I1, Type
from ...core.errors import Error
from ...graph.body import Launch
from ...graph.expr import Expr
from .python_primitives import NATIVE_FLOATS, PythonProgram, Value, largest
from .signature import Argument, check_names

Arguments = Mapping[str, Any]
Grid = tuple[int, int, int]

_HIP_GRID = (2**31 - 1, 2**16, 2**16)
"""What `hipModuleLaunchKernel` takes. On gfx12 the ids in y and z share a register, so larger ones would wrap."""
_MOST_WORKITEMS = 2**32 - 1
"""In each dimension: a dispatch packet counts work-items, in 32 bits."""


def slots(kernel: Launch) -> list[tuple[int, Expr]]:
    """The offset and the definition of each kernel argument, lowest first. Each takes whole words."""
    ordered = sorted(kernel.arguments, key=lambda name: kernel.offsets.get(name, -1))
    end = 0
    for name in ordered:
        if name not in kernel.offsets:
            raise Error(f"@{kernel.name} is not compiled: '{name}' has no offset; run rr-compile first", kernel.place)
        if kernel.offsets[name] < end or kernel.offsets[name] % 4:
            raise Error(f"the kernel argument '{name}' does not start a word of its own", kernel.place)
        end = kernel.offsets[name] + 4 * kernel.arguments[name].type.words
    return [(kernel.offsets[name], kernel.arguments[name]) for name in ordered]


def make_pack(kernel: Launch) -> Callable[[Arguments], bytes]:
    """The function from command arguments to the kernarg segment. A narrow value is extended by its own sign."""
    function, placed = _Function(kernel), slots(kernel)
    program = function.program
    layout, fields, end = "<", [], 0
    for (offset, expr), value in zip(placed, program.compute(expr for _, expr in placed)):
        size = 4 * expr.type.words
        layout += f"{offset - end}x{_letter(expr.type)}"
        fields.append(value.text if size <= 8 else program.assign(f"({{}}).to_bytes({size}, 'little')", value.text))
        end = offset + size
    return function.calling(struct.Struct(f"{layout}{kernel.kernarg_size - end}x").pack, fields)


def make_grid(kernel: Launch) -> Callable[[Arguments], Grid]:
    """The function from command arguments to the number of workgroups in x, y and z."""
    if kernel.grid is None:
        raise Error(f"@{kernel.name} has no rrexpr.workgroups, so the caller must choose its grid", kernel.place)
    function = _Function(kernel)
    counts = function.program.compute(kernel.grid)
    defined = function.program.all_defined(kernel.grid)

    most_x, most_y, most_z = map(min, *(limit for limit, _ in grid_limits(kernel)))

    def finish(is_defined: bool, x: int, y: int, z: int) -> Grid:
        if not is_defined:
            raise Error(f"the grid of @{kernel.name} is undefined for these arguments, as by a division by zero")
        grid = int(x), int(y), int(z)
        return grid if x <= most_x and y <= most_y and z <= most_z else check_grid(kernel, grid)

    return function.calling(finish, [value.text for value in (defined, *counts)])


def given_grid(kernel: Launch, given: Any) -> Grid:
    """A caller's grid, which may leave out the last dimensions, checked."""
    counts = list(given) if isinstance(given, list | tuple) else [given]
    if not 1 <= len(counts) <= 3 or any(
        isinstance(n, bool) or not isinstance(n, Integral) or int(n) < 0 for n in counts
    ):
        raise Error(f"a grid is one to three numbers of workgroups, not {given!r}")
    x, y, z = [*map(int, counts), 1, 1][:3]
    return check_grid(kernel, (x, y, z))


def grid_limits(kernel: Launch) -> Iterator[tuple[Grid, str]]:
    """The largest grids that may be launched, each with what is wrong with a larger one."""
    yield kernel.max_workgroups, f"is beyond its max_workgroups {list(kernel.max_workgroups)}"
    yield _HIP_GRID, f"is beyond the {list(_HIP_GRID)} workgroups that HIP launches"
    x, y, z = (_MOST_WORKITEMS // size for size in kernel.workgroup_size)
    yield (x, y, z), "has 2^32 or more work-items in one dimension"


def check_grid(kernel: Launch, grid: Grid) -> Grid:
    """Refuses a grid that breaks the promise which the code was optimised for, or that no GPU launches."""
    for (x, y, z), complaint in grid_limits(kernel):
        if grid[0] > x or grid[1] > y or grid[2] > z:
            raise Error(f"the grid {list(grid)} of @{kernel.name} {complaint}")
    return grid


def _letter(t: Type) -> str:
    if t.words > 2:
        return f"{4 * t.words}s"
    return ("iq" if t.is_signed else "IQ")[t.words - 1]


class _Function:
    """Starts by checking the whole signature. A value that fails the inline test gets the thorough one."""

    def __init__(self, kernel: Launch) -> None:
        self.program = program = PythonProgram()
        arguments = [Argument.of(expr) for expr in kernel.signature.values()]
        names = program.share(partial(check_names, kernel.name, arguments))
        self._lines = [
            f"if type(args) is not dict or len(args) != {len(arguments)}: args = {names}(args)",
            "try:",
            *[f"    a{i} = args[{program.share(argument.name)}]" for i, argument in enumerate(arguments)],
            "    pass",
            f"except KeyError: {names}(args)",
        ]
        for i, (expr, argument) in enumerate(zip(kernel.signature.values(), arguments)):
            self._lines.append(self._check(f"a{i}", argument))
            program.values[expr] = Value(f"a{i}", *argument.bounds)

    def _check(self, a: str, argument: Argument) -> str:
        t, thorough = argument.type, f"{self.program.share(argument.value)}({a})"
        if t in NATIVE_FLOATS:
            bits = self.program.reinterpreted(a, NATIVE_FLOATS[t])
            return f"{a} = {bits} if type({a}) is float and {-largest(t)} <= {a} <= {largest(t)} else {thorough}"
        if t.is_float or t.is_vector:
            return f"{a} = {thorough}"
        return f"if {' or '.join(_doubts(a, argument))}: {a} = {thorough}"

    def calling(self, last: Callable[..., Any], operands: Sequence[str]) -> Callable[[Arguments], Any]:
        """The function that gives `last(*operands)`."""
        program = self.program
        lines = [*self._lines, *(f"{variable} = {text}" for variable, text in program.assignments(operands))]
        lines.append(f"return {program.share(last)}({', '.join(operands)})")
        exec(compile("\n    ".join(["def launch_region(args):", *lines]), "<launch region>", "exec"), program.globals)
        function: Callable[[Arguments], Any] = program.globals["launch_region"]
        return function


def _doubts(a: str, argument: Argument) -> Iterator[str]:
    """The inline tests that an integer or an address fails if it needs a closer look."""
    if argument.type is I1:
        yield f"type({a}) is not bool"
        return
    low, high = argument.bounds
    yield f"type({a}) is not int or {a} < {low} or {a} > {high}"
    if argument.multiple_of != 1:
        yield f"{a} % {argument.multiple_of}"
