"""One kernel with its launches and options, and the file that holds it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from rocroller_dialect.checks.run.launches import launch_lines, pairs
from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.errors import Error
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.graph.lift import kernels
from rocroller_dialect.ops import CommandArgOp, KernelOp
from rocroller_dialect.ops.parsing import parse


class Pasting(NamedTuple):
    """How a kernel is compiled and run as a fragment."""

    active: int
    free: tuple[str, ...]
    kernarg: str | None


@dataclass(frozen=True)
class Case:
    op: KernelOp
    """Nothing changes it."""
    workgroups: tuple[int, ...]
    origin: tuple[int, ...]
    launches: tuple[dict[str, str], ...]
    """The settings of each launch. The first is sound; another counts only if the evaluator finds it so."""
    compiler: CompilePass
    passes: tuple[str, ...] = ()
    """These run before the compiler, but not before the evaluator."""
    audits: tuple[str, ...] = ()
    """Slower checks, of those that `generate.AUDITS` names."""
    pasting: Pasting | None = None

    @property
    def target(self) -> str:
        return self.compiler.target

    def module(self) -> ModuleOp:
        return ModuleOp([self.op.clone()])

    def text(self) -> str:
        """A file for `read_case`. `rr-run` reads it too, as a kernel."""
        lines = [f"// passes: {','.join([*self.passes, str(self.compiler)])}"]
        if self.audits:
            lines.append(f"// audits: {' '.join(self.audits)}")
        if self.pasting:
            active, free, kernarg = self.pasting
            lines.append(f"// fragment: active={active:#x} free={','.join(free)} kernarg={kernarg}")
        grid = [f"workgroups={_commas(self.workgroups)}"]
        if any(self.origin):
            grid.append(f"first-workgroup={_commas(self.origin)}")
        for settings in self.launches:
            lines.append(" ".join(["// launch:", *grid, *(f"{name}={settings[name]}" for name in signature(self.op))]))
        return "\n".join([*lines, str(self.op), ""])


def signature(op: Operation) -> list[str]:
    return list(dict.fromkeys(argument_name(inner) for inner in op.walk() if isinstance(inner, CommandArgOp)))


def argument_name(op: CommandArgOp) -> str:
    return str(op.arg_name.data)


def _commas(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


def read_case(text: str, name: str = "case") -> Case:
    """The inverse of `Case.text`."""
    headers = dict(re.findall(r"(?m)^// (passes|audits|fragment): (.*)$", text))
    passes, lines = build_passes(headers.get("passes", "")), list(launch_lines(text, name))
    compiler = passes.pop() if passes else None
    if not isinstance(compiler, CompilePass) or not lines:
        raise Error(f"{name} needs a '// passes:' line that ends in rr-compile, and a '// launch:' line")
    pasting = None
    if "fragment" in headers:
        given = pairs(headers["fragment"].split())
        kernarg = None if given["kernarg"] == "None" else given["kernarg"]
        pasting = Pasting(int(given["active"], 16), tuple(given["free"].split(",")), kernarg)
    [op] = kernels(parse(text, name))
    return Case(
        op,
        tuple(lines[0].workgroups or (1,)),
        tuple(lines[0].origin),
        tuple(line.settings for line in lines),
        compiler,
        tuple(map(str, passes)),
        tuple(headers.get("audits", "").split()),
        pasting,
    )
