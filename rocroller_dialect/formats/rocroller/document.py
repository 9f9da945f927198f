"""YAML text to nodes that know their place, within limits. No scalar is interpreted and no tag is acted on."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import yaml

from ...core.errors import Error, Place, shorten, suggest

DEEPEST_NESTING = 900
MOST_NODES = 2_000_000
MOST_ALIASES = 100_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_METADATA = re.compile(r"^[ \t]*\.(end_)?amdgpu_metadata\b.*\n?", re.MULTILINE)
# These run to megabytes, and hold no expression.
SKIPPED = frozenset({".kernel_graph_dot", ".command", "incidence", "orderTable"})


class Source(NamedTuple):
    """A YAML document and where it starts in its file."""

    name: str
    first_line: int
    lines: list[str]

    def place(self, line: int, column: int) -> Place:
        """`line` and `column` count from 0, within the document."""
        return Place(self.name, self.first_line + line, column + 1, self.lines[line] if line < len(self.lines) else "")


class Node:
    """A scalar's text, a list of nodes, or a mapping from text to nodes. An alias is its anchor's node."""

    __slots__ = ("_column", "_line", "_source", "value")

    def __init__(self, value: Any, source: Source, mark: Any) -> None:
        self.value: str | list[Node] | dict[str, Node] = value
        self._source, self._line, self._column = source, mark.line, mark.column

    @property
    def place(self) -> Place:
        return self._source.place(self._line, self._column)

    def error(self, message: str) -> Error:
        return Error(message, self.place)

    @property
    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected a name or a number")
        return self.value

    @property
    def integer(self) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,40}|0x[0-9a-fA-F]{1,32}", self.text):
            raise self.error(f"expected an integer, not '{shorten(self.text, 60)}'")
        return int(self.text, 16 if "x" in self.text else 10)

    @property
    def items(self) -> list["Node"]:
        if not isinstance(self.value, list):
            raise self.error("expected a list")
        return self.value

    @property
    def keys(self) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            raise self.error("expected a mapping")
        return self.value

    def get(self, key: str) -> "Node | None":
        """The value of a key, unless it is absent or null."""
        found = self.keys.get(key)
        return None if found is None or found.is_null else found

    def __getitem__(self, key: str) -> "Node":
        if key not in self.keys:
            raise self.error(f"the key '{key}' is missing{suggest(key, self.keys).replace('did you mean', 'is it')}")
        return self.keys[key]

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_null(self) -> bool:
        if isinstance(self.value, dict):
            return "is-null" in self.value and self.value["is-null"].text.lower() == "true"
        return self.value in ("", "~", "null")


def documents(text: str, name: str, skipped: Container[str]) -> list[Node]:
    """The documents of a YAML file, or of the metadata in an assembly file, but for what some keys hold."""
    return [document for part, line in _parts(text, name) for document in _load(part, name, line, skipped)]


def _parts(text: str, name: str) -> Iterator[tuple[str, int]]:
    markers = list(_METADATA.finditer(text))
    if not markers:
        yield text, 1
    line, counted = 1, 0
    for start, end in zip(markers[::2], [*markers[1::2], None]):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        if start[1] or end is None or not end[1]:
            raise Error(".amdgpu_metadata and .end_amdgpu_metadata must come in pairs", Place(name, line, 1))
        yield text[start.end() : end.start()], line + 1


def _load(text: str, name: str, first_line: int, skipped: Container[str]) -> list[Node]:
    source = Source(name, first_line, text.split("\n"))
    builder = _Builder(source, skipped)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.add(event)
    except yaml.MarkedYAMLError as error:
        place = source.place(mark.line, mark.column) if (mark := error.problem_mark) else None
        raise Error(f"this is not YAML: {error.problem}", place) from None
    except yaml.YAMLError as error:
        raise Error(f"{name} is not YAML: {str(error).splitlines()[0]}") from None
    return builder.documents


class _Builder:
    """Makes nodes from the parser's events. PyYAML's own composer recurses, and has no limits."""

    def __init__(self, source: Source, skipped: Container[str]) -> None:
        self.documents: list[Node] = []
        self._source, self._skipped = source, skipped
        self._open: list[tuple[Node, str | None, list[Node]]] = []
        self._anchors: dict[str, Node] = {}
        self._nodes = self._aliases = self._skipped_depth = 0

    def add(self, event: yaml.Event) -> None:
        opens, closes = isinstance(event, yaml.CollectionStartEvent), isinstance(event, yaml.CollectionEndEvent)
        if opens and len(self._open) + self._skipped_depth >= DEEPEST_NESTING:
            raise self._node("", event).error(f"this is nested more than {DEEPEST_NESTING:,} deep")
        if self._skipped_depth or (opens and self._is_unwanted()):
            self._skipped_depth += opens - closes
            if not self._skipped_depth:
                self._finish(self._node("", event), None)
        elif closes:
            node, anchor, children = self._open.pop()
            node.value = _mapping(children) if isinstance(node.value, dict) else children
            self._finish(node, anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            node = self._node({} if isinstance(event, yaml.MappingStartEvent) else [], event)
            self._open.append((node, event.anchor, []))
        elif isinstance(event, yaml.ScalarEvent):
            self._finish(self._node(event.value, event), event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            self._finish(self._alias(event), None)

    def _is_unwanted(self) -> bool:
        if not self._open:
            return False
        parent, _, children = self._open[-1]
        return isinstance(parent.value, dict) and len(children) % 2 == 1 and str(children[-1].value) in self._skipped

    def _node(self, value: Any, event: yaml.Event) -> Node:
        node, tag = Node(value, self._source, event.start_mark), getattr(event, "tag", None)
        self._nodes += 1
        if self._nodes > MOST_NODES:
            raise node.error(f"there are more than {MOST_NODES:,} YAML nodes")
        if tag and tag.startswith("tag:") and tag not in yaml.SafeLoader.yaml_constructors:
            raise node.error(f"the tag '{tag}' is not allowed")
        return node

    def _alias(self, event: yaml.AliasEvent) -> Node:
        self._aliases += 1
        if self._aliases > MOST_ALIASES:
            raise self._node("", event).error(f"there are more than {MOST_ALIASES:,} aliases")
        if event.anchor not in self._anchors:
            raise self._node("", event).error(f"*{event.anchor} names no anchor that ends before it")
        return self._anchors[event.anchor]

    def _finish(self, node: Node, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = node
        (self._open[-1][2] if self._open else self.documents).append(node)


def _mapping(children: list[Node]) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2]):
        if found.setdefault(key.text, value) is not value:
            raise key.error(f"the key '{key.text}' is repeated")
    return found
