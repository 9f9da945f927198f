"""`xdsl-opt`'s driver, with our reader, our verifier and short messages."""

import dataclasses
import io
import time
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import IO

from xdsl.dialects.builtin import ModuleOp
from xdsl.frontend.mlir import MLIRFrontend
from xdsl.targets.mlir import MLIRTarget
from xdsl.utils.exceptions import ShrinkException
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target
from xdsl.xdsl_opt_main import xDSLOptMain

from ..core.errors import Error
from ..core.files import STANDARD_INPUT, read_text, write_file
from ..ops.parsing import new_context, read, verify
from .boundary import ArgumentParser
from .specs import apply_pass, build_one, build_passes, installed, reporting, spell_out

_SEPARATOR = "// -----"
_FRONTEND_BY_SUFFIX = {"s": "rocroller", "yaml": "rocroller", "yml": "rocroller"}


class OptDriver(xDSLOptMain):
    """Takes `xdsl-opt`'s options. Nothing is written until the whole input has been processed."""

    version_format = "rr-opt, on xDSL {xdsl_version}"

    def __init__(self, arguments: Sequence[str] | None = None) -> None:
        # The base class would scan the installed plug-ins four times, and report bad options with tracebacks.
        universe = installed()
        self.available_passes = universe.all_passes
        self.available_targets = dict(universe.all_targets)
        self.available_frontends = dict(universe.all_frontends)
        parser = ArgumentParser(prog="rr-opt", description="Runs passes on rrexpr and xDSL IR, and compiles kernels.")
        self.register_all_arguments(parser)
        parser.add_argument(
            "--print-pipeline", action="store_true", help="print the passes that -p stands for, and read no input"
        )
        self.args = parser.parse_args(arguments)
        self.ctx = new_context(universe.all_dialects)
        self.ctx.allow_unregistered = self.args.allow_unregistered_dialect
        self._path: str = self.args.input_file or "-"
        self._passes = build_passes(self.args.passes)
        self._frontend = self._choose_frontend()
        self._target = self._choose_target()

    def _choose_frontend(self) -> Frontend:
        suffix = PurePath(self._path).suffix.removeprefix(".").lower()
        implied = suffix if suffix in self.available_frontends else _FRONTEND_BY_SUFFIX.get(suffix, "mlir")
        return build_one(self.args.frontend or implied, "input format", installed().all_frontends)

    def _choose_target(self) -> Target:
        if self.args.target.startswith("gfx"):
            raise Error(f"-t names the output; use -p 'rr-compile{{target={self.args.target}}}' -t amdgpu-asm")
        target = build_one(self.args.target, "output format", installed().all_targets)
        flags = {
            "print_generic_format": self.args.print_op_generic,
            "print_properties_as_attributes": self.args.print_no_properties,
            "print_debuginfo": self.args.print_debuginfo,
            "syntax_highlight": self.args.syntax_highlight,
        }
        given = {name: True for name, value in flags.items() if value}
        return dataclasses.replace(target, **given) if isinstance(target, MLIRTarget) else target

    def run(self) -> None:
        if self.args.print_pipeline:
            write_file(self.args.output_file or "-", f"{spell_out(self._passes)}\n")
            return
        # A binary output writes to the `buffer` of the stream that it is given.
        data = io.BytesIO()
        output = io.TextIOWrapper(data, encoding="utf-8", errors="replace", newline="\n", write_through=True)
        try:
            for index, (text, first_line) in enumerate(self._chunks()):
                output.write(f"{_SEPARATOR}\n" if index else "")
                self._process(text, first_line, output)
        except ShrinkException:
            return
        if self.args.shrink:
            raise Error("nothing raised ShrinkException")
        write_file(self.args.output_file or "-", data.getvalue())

    def _chunks(self) -> Iterator[tuple[str, int]]:
        text, line = read_text(self._path), 1
        for chunk in text.split(_SEPARATOR) if self.args.split_input_file else [text]:
            yield chunk, line
            line += chunk.count("\n")

    def _process(self, text: str, first_line: int, output: IO[str]) -> None:
        try:
            module = self._read(text, first_line)
            self.apply_passes(module)
            with reporting(self.args.target):
                self._target.emit(self.ctx, module, output)
        except Error as error:
            if not (self.args.parsing_diagnostics or self.args.verify_diagnostics):
                raise
            print(error.report(), file=output)

    def _read(self, text: str, first_line: int) -> ModuleOp:
        name = STANDARD_INPUT if self._path == "-" else self._path
        if isinstance(self._frontend, MLIRFrontend):
            implicit = not (self.args.no_implicit_module or self._frontend.no_implicit_module)
            return read(text, self.ctx, name, first_line, implicit)
        # Importers count lines from the start of what they are given.
        return self._frontend.parse(self.ctx, io.BytesIO(("\n" * (first_line - 1) + text).encode()), name)

    def apply_passes(self, prog: ModuleOp) -> None:
        self._verify(prog)
        for count, step in enumerate(self._passes, start=1):
            start = time.perf_counter()
            apply_pass(step, self.ctx, prog)
            if self.args.time_passes:
                print(f"Pass {step.name} took {time.perf_counter() - start} seconds")
            self._verify(prog)
            if self.args.print_between_passes and count < len(self._passes):
                print(f"IR after {step.name}:\n{prog}\n")

    def _verify(self, module: ModuleOp) -> None:
        if not self.args.disable_verify:
            verify(module)
