"""`-f rocroller` and `-t rocroller`."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.frontend import Frontend
from xdsl.utils.target import Target

from ...core.datatypes import SCALARS
from ...core.errors import Error, suggest
from ...core.files import read_stream
from ...core.targets import find_target
from .exporter import export_yaml
from .importer import import_yaml


def _has_fnuz(target: str | None) -> bool:
    return target is not None and find_target(target).fp8 == "fnuz"


@dataclass(frozen=True)
class RocRollerFrontend(Frontend):
    """Reads rocRoller's YAML, alone or as the metadata of an assembly file.

    `target` decides which 8-bit floats FP8 and BF8 are. `open_type` is the type of leaves that have none yet.
    """

    name = "rocroller"

    target: str | None = None
    open_type: str | None = None

    def parse(self, ctx: Context, input: IO[bytes], input_name: str) -> ModuleOp:
        if self.open_type is not None and self.open_type not in SCALARS:
            raise Error(f"unknown type '{self.open_type}'{suggest(self.open_type, SCALARS)}")
        text = read_stream(input, input_name)
        return import_yaml(text, input_name, _has_fnuz(self.target), SCALARS.get(self.open_type or ""))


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
