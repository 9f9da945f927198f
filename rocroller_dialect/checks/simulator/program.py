"""Reads the text of a code object: its target, instructions, labels, descriptors and metadata."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...core.errors import Error, Place, suggest
from .syntax import parse_instruction, parse_integer

TARGETS = ("gfx90a", "gfx942", "gfx950", "gfx1200", "gfx1201")

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|(?:;|//|^\s*+#).*')
_LABEL = re.compile(r'([\w.$]++|"[^"]*+")\s*+:\s*')
_TARGET_ID = re.compile(r'"amdgcn-amd-amdhsa--(\w+)((?::\w+[-+])*)"')
# These change nothing that a wave executes.
_IGNORED = re.compile(
    r"\.(text|rodata|section|globa?l|protected|hidden|weak|type|size|set|ident|file|loc|cfi_\w+|addrsig\w*"
    r"|p2alignl?|amdhsa_code_object_version)"
)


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


class Line(NamedTuple):
    """An instruction's text, without its comment, and where it stands."""

    text: str
    place: Place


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
    reader = _Reader(file)
    for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        place = Place(file, number, len(line) - len(line.lstrip()) + 1, line)
        try:
            reader.read(place)
        except Error as error:
            raise Error(error.message, place) from None
    return reader.finish()


class _Reader:
    def __init__(self, file: str) -> None:
        self.start = Place(file, 1, 1)
        self.target: Target | None = None
        self.code: list[Line] = []
        self.labels: dict[str, int] = {}
        self.page_starts: list[int] = []
        self.kernels: dict[str, Kernel] = {}
        self.open_kernel: Kernel | None = None
        self.metadata: list[str] = []
        self.metadata_place = self.start
        self.in_metadata = False

    def read(self, place: Place) -> None:
        if self.in_metadata:
            self.in_metadata = place.text.strip() != ".end_amdgpu_metadata"
            if self.in_metadata:
                self.metadata.append(place.text)
            return
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", place.text).strip()
        if label := _LABEL.match(text):
            self._define(label[1].strip('"'))
            text = text[label.end() :]
        if not text:
            return
        word, *rest = text.split(None, 1)
        if self.open_kernel is not None:
            self._descriptor_field(self.open_kernel, word, "".join(rest))
        elif word.startswith("."):
            self._directive(word, "".join(rest), place)
        else:
            parse_instruction(text)
            self.code.append(Line(text, place))

    def finish(self) -> Program:
        if self.open_kernel is not None:
            raise Error(".amdhsa_kernel has no .end_amdhsa_kernel", self.open_kernel.place)
        if self.in_metadata:
            raise Error(".amdgpu_metadata has no .end_amdgpu_metadata", self.metadata_place)
        if self.target is None:
            raise Error("the assembly has no .amdgcn_target", self.start)
        for kernel in self.kernels.values():
            if kernel.name not in self.labels:
                raise Error(f"kernel '{kernel.name}' has a descriptor but no label", kernel.place)
        metadata = Line("\n".join(self.metadata), self.metadata_place)
        return Program(self.target, self.code, self.labels, self.page_starts, self.kernels, metadata)

    def _define(self, label: str) -> None:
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
        elif word == ".amdgpu_metadata":
            self.in_metadata, self.metadata_place = True, place
        elif (word, argument) == (".p2align", "8"):
            self.page_starts.append(len(self.code))
        elif not _IGNORED.fullmatch(word):
            # Data, such as the padding after the last kernel, is wrong only if a wave runs into it.
            self.code.append(Line(word, place))


def _target(text: str) -> Target:
    found = _TARGET_ID.fullmatch(text)
    if found is None or found[1] not in TARGETS:
        raise Error(f'expected "amdgcn-amd-amdhsa--" and one of {", ".join(TARGETS)}')
    return Target(found[1], replays=":xnack-" not in found[2])
