"""Reads the text of a code object: its target, instructions, labels, descriptors and metadata."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...core.errors import Error, Place, suggest
from .expressions import parse_integer
from .source import METADATA, Expander, Line, blaming, split_lines, substitute
from .syntax import parse_instruction

TARGETS = ("gfx90a", "gfx942", "gfx950", "gfx1200", "gfx1201")

_LOCAL_REFERENCE = re.compile(r"(?<![\w.$])(\d{1,9})([bf])(?![\w.$])")
_LABEL_DIFFERENCE = re.compile(r"(?<![\w.$])[\w.$]++\s*+-\s*+[\w.$]++")
_TARGET_ID = re.compile(r'"amdgcn-amd-amdhsa--(\w+)((?::\w+[-+])*)"')
# These change nothing that a wave executes.
_IGNORED = re.compile(
    r"\.(text|rodata|section|globa?l|protected|hidden|weak|type|size|ident|file|loc|cfi_\w+|addrsig\w*"
    r"|p2alignl?|b?align|amdhsa_code_object_version)"
)

# Instructions lie an odd distance apart, across a multiple of 4 GiB, so that only a jump that labels give lands on one.
_ADDRESS_STEP = 1021
_FIRST_ADDRESS = (5 << 32) - 8 * _ADDRESS_STEP


def address_of(index: int) -> int:
    """Of an instruction."""
    return _FIRST_ADDRESS + index * _ADDRESS_STEP


def index_at(address: int) -> int | None:
    index, rest = divmod(address - _FIRST_ADDRESS, _ADDRESS_STEP)
    return None if rest or index < 0 else index


class Target(NamedTuple):
    """A GPU. `replays` says that a page fault may run a sequence of memory instructions again (XNACK)."""

    name: str
    replays: bool

    @property
    def is_gfx12(self) -> bool:
        return self.name.startswith("gfx12")

    @property
    def lanes(self) -> int:
        return 32 if self.is_gfx12 else 64


@dataclass
class Kernel:
    """A kernel's descriptor. The names of its `fields` lack the prefix `.amdhsa_`."""

    name: str
    place: Place
    fields: dict[str, int] = field(default_factory=dict)


@dataclass
class Program:
    """A code object. `labels` and `page_starts` (what follows each `.p2align 8`) are indices of `code`."""

    target: Target
    code: list[Line]
    labels: dict[str, int]
    page_starts: list[int]
    kernels: dict[str, Kernel]
    metadata: Line

    def kernel(self, name: str) -> Kernel:
        """The kernel of this name."""
        if name not in self.kernels:
            raise Error(f"the assembly has no kernel '{name}'{suggest(name, self.kernels)}")
        return self.kernels[name]

    def workgroup_size(self, name: str) -> tuple[int, ...]:
        """The `.reqd_workgroup_size` of a kernel."""
        if f"{name}.kd" not in self._workgroup_sizes:
            raise Error(f"the metadata gives '{name}' no .reqd_workgroup_size; pass workgroup_size")
        return self._workgroup_sizes[f"{name}.kd"]

    @cached_property
    def _workgroup_sizes(self) -> dict[str, tuple[int, ...]]:
        import yaml

        try:
            document = yaml.load(self.metadata.text, yaml.BaseLoader) or {"amdhsa.kernels": []}
            return {
                kernel[".symbol"]: tuple(map(int, kernel[".reqd_workgroup_size"]))
                for kernel in document["amdhsa.kernels"]
                if ".reqd_workgroup_size" in kernel
            }
        except (yaml.YAMLError, RecursionError, KeyError, TypeError, ValueError, OverflowError):
            raise Error("the metadata is not a list of kernels in YAML", self.metadata.place) from None


def read_assembly(text: str, file: str = "<assembly>") -> Program:
    """Reads a whole code object. `file` is what messages call it."""
    reader, expander = _Reader(file), Expander()
    for line in expander.expand(split_lines(text, file)):
        with blaming(line.place):
            reader.read(line)
    return reader.finish(expander.symbols)


class _Reader:
    def __init__(self, file: str) -> None:
        self.start = Place(file, 1, 1)
        self.target: Target | None = None
        self.code: list[Line] = []
        self.labels: dict[str, int] = {}
        self.page_starts: list[int] = []
        self.kernels: dict[str, Kernel] = {}
        self.open_kernel: Kernel | None = None
        self.metadata = Line("", self.start)
        self.local_labels: Counter[str] = Counter()
        """How often each number has been a label so far."""

    def read(self, line: Line) -> None:
        word, rest = line.parts
        if word == METADATA:
            self.metadata = Line(line.text.removeprefix(METADATA), line.place)
        elif line.text.endswith(":"):
            self._define(line.text[:-1].rstrip().strip('"'))
        elif self.open_kernel is not None:
            self._descriptor_field(self.open_kernel, word, rest)
        elif word.startswith("."):
            self._directive(word, rest, line.place)
        else:
            self.code.append(Line(_LOCAL_REFERENCE.sub(self._local_label, line.text), line.place))

    def finish(self, symbols: dict[str, int]) -> Program:
        """`symbols` has the values of those that are used before they are set."""
        if self.open_kernel is not None:
            raise Error(".amdhsa_kernel has no .end_amdhsa_kernel", self.open_kernel.place)
        if self.target is None:
            raise Error("the assembly has no .amdgcn_target", self.start)
        for kernel in self.kernels.values():
            if kernel.name not in self.labels:
                raise Error(f"kernel '{kernel.name}' has a descriptor but no label", kernel.place)
        addresses = {label: address_of(index) for label, index in self.labels.items()}
        code = [_resolved(line, symbols, addresses) for line in self.code]
        return Program(self.target, code, self.labels, self.page_starts, self.kernels, self.metadata)

    def _local_label(self, reference: re.Match[str]) -> str:
        """`1b` is the nearest `1:` before, and `1f` the nearest after."""
        number, direction = reference.groups()
        return f".Llocal.{number}.{self.local_labels[number] + (direction == 'f')}"

    def _define(self, label: str) -> None:
        if label.isdecimal():
            self.local_labels[label] += 1
            label = f".Llocal.{label}.{self.local_labels[label]}"
        if label in self.labels:
            raise Error(f"label '{label}' is defined twice")
        self.labels[label] = len(self.code)

    def _descriptor_field(self, kernel: Kernel, word: str, value: str) -> None:
        if word == ".end_amdhsa_kernel":
            self.open_kernel = None
        elif word.startswith(".amdhsa_"):
            kernel.fields[word.removeprefix(".amdhsa_")] = parse_integer(value)
        else:
            raise Error("expected an .amdhsa_ field or .end_amdhsa_kernel")

    def _directive(self, word: str, argument: str, place: Place) -> None:
        if word == ".amdgcn_target":
            self.target = _target(argument)
        elif word == ".amdhsa_kernel":
            name = argument.strip('"')
            self.open_kernel = self.kernels[name] = Kernel(name, place)
        elif (word, argument) == (".p2align", "8"):
            self.page_starts.append(len(self.code))
        elif not _IGNORED.fullmatch(word):
            # Data, such as the padding after the last kernel, is wrong only if a wave runs into it.
            self.code.append(Line(word, place))


def _resolved(line: Line, symbols: dict[str, int], addresses: dict[str, int]) -> Line:
    """An instruction that parses. Labels are read only in what is otherwise no operand: a kernel may be called `v1`."""
    word, rest = line.parts
    if word.startswith("."):
        return line
    text = f"{word} {substitute(rest, symbols)}".rstrip()
    try:
        parse_instruction(text)
    except Error:
        text = _LABEL_DIFFERENCE.sub(lambda difference: substitute(difference[0], addresses), text)
        with blaming(line.place):
            parse_instruction(text)
    return Line(text, line.place)


def _target(text: str) -> Target:
    found = _TARGET_ID.fullmatch(text)
    if found is None or found[1] not in TARGETS:
        raise Error(f'expected "amdgcn-amd-amdhsa--" and one of {", ".join(TARGETS)}')
    return Target(found[1], replays=":xnack-" not in found[2])
