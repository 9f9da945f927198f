"""`-f rocroller` and `-t rocroller`."""

import re
from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target

from ...core.datatypes import SCALARS, Type, vector
from ...core.errors import Error, suggest
from ...core.files import read_stream
from ...core.targets import find_target
from .exporter import export_yaml
from .importer import import_yaml


def _has_fnuz(target: str | None) -> bool:
    return target is not None and find_target(target).fp8 == "fnuz"


def _open_type(name: str) -> Type:
    found = re.fullmatch(r"vector<(2|4|8|16)x(\w+)>", name)
    count, element = found.groups() if found else (None, name)
    if element not in SCALARS or (count and element == "i1"):
        raise Error(f"unknown type '{name}'{suggest(element, SCALARS)}")
    return vector(int(count), SCALARS[element]) if count else SCALARS[element]


@dataclass(frozen=True)
class RocRollerFrontend(Frontend):
    """Reads rocRoller's YAML, alone or as the metadata of an assembly file.

    `target` decides which 8-bit floats FP8 and BF8 are. `open_type` is the type of leaves that have none yet.
    With `graph=true`, the expressions of a kernel's `.kernel_graph` are read too.
    """

    name = "rocroller"

    target: str | None = None
    open_type: str | None = None
    graph: bool = False

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        open_type = None if self.open_type is None else _open_type(self.open_type)
        return import_yaml(read_stream(input, input_name), input_name, _has_fnuz(self.target), open_type, self.graph)


@dataclass(frozen=True)
class RocRollerTarget(Target):
    """Prints functions, or the arguments and grids of kernels, as rocRoller's YAML.

    `target` decides which 8-bit floats FP8 and BF8 are. `aliases` writes a shared value once.
    """

    name = "rocroller"

    target: str | None = None
    aliases: bool = False

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        output.write(export_yaml(module, _has_fnuz(self.target), self.aliases))
