"""Rewrites the parts of the manual that come from the code: `python -m tools.generate_docs`."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from rocroller_dialect.core.datatypes import Kind
from rocroller_dialect.core.operators import FIELDS, FIXED_TYPES, OPERATORS, Operator
from rocroller_dialect.ops.syntax import OPTIONAL_KEYWORDS, form_of
from rocroller_dialect.universe import UNIVERSE

DOCS = Path(__file__).parent.parent / "docs"
MARKER = "<!-- The rest of this page is made by tools/generate_docs.py. -->\n"

_KIND_NAMES = {
    Kind.ANY: "any",
    Kind.SIZED: "any but `i1`",
    Kind.SCALAR: "scalar",
    Kind.INT: "int",
    Kind.SIGNED: "signed",
    Kind.UNSIGNED: "unsigned",
    Kind.RAW: "`i32`",
    Kind.BOOL: "`i1`",
    Kind.FLOAT: "float",
    Kind.VECTOR: "vector",
    Kind.POINTER: "pointer",
}
_PLACEHOLDERS = {"number": "n", "text": '"{}"', "range": "[lo, hi]", "shape": "[m, n, k]", "flag": ""}


def _kinds(row: Operator) -> str:
    names, left = [], row.kinds
    for kind, name in _KIND_NAMES.items():
        if kind in left:
            names.append(name)
            left &= ~kind
    return ", ".join(names) + (" †" if row.elementwise else "")


def _field(name: str) -> str:
    field = FIELDS.get(name)
    if field is None:
        return name
    shown = "\\|".join(field.choices) or _PLACEHOLDERS[field.kind].format(name)
    text = f"{field.keyword} {shown}".strip()
    return f"({text})" if field.optional else text


def _syntax(row: Operator) -> str:
    if row.name == "concatenate":
        return "concatenate %a, %b : (S, U) -> T"
    form, names = form_of(row.name), iter("abcde")
    words = [
        f"%{next(names)}" if item[0] == "$" else _field(item[1:]) if item[0] == "#" else item for item in form.items
    ]
    text = re.sub(
        rf"\b(?:{'|'.join(OPTIONAL_KEYWORDS)}) %\w", r"(\g<0>)", " ".join([row.name, *words, ":", *form.written])
    )
    return re.sub(r" \[ (\S+) \]", r"[\1]", text).replace(" ,", ",").removesuffix(" :")


def _result(row: Operator) -> str:
    letter = form_of(row.name).result
    return {"()": "", "E": "element"}.get(letter, f"`{FIXED_TYPES.get(letter, letter)}`")


def operations() -> Iterator[str]:
    yield "| form | `T` | gives | meaning | rocRoller | complexity |"
    yield "|---|---|---|---|---|---|"
    for row in OPERATORS.values():
        summary = row.summary.replace("|", "\\|")
        yield f"| `{_syntax(row)}` | {_kinds(row)} | {_result(row)} | {summary} | {row.rocroller} | {row.complexity} |"


def _option(field: dataclasses.Field[Any]) -> str:
    if field.default is dataclasses.MISSING:
        return f"`{field.name}` (required)"
    return f"`{field.name}`" if field.default in (None, ()) else f"`{field.name}={str(field.default).lower()}`"


def _entries(title: str, registry: Mapping[str, Callable[[], type]]) -> Iterator[str]:
    yield f"## {title}"
    for name, load in registry.items():
        cls = load()
        yield from ("", f"### `{name}`", "", inspect.cleandoc(cls.__doc__ or ""))
        if options := dataclasses.fields(cls):
            yield from ("", f"Options: {', '.join(map(_option, options))}.")


def passes() -> Iterator[str]:
    yield from _entries("Passes (`-p`)", UNIVERSE.all_passes)
    yield ""
    yield from _entries("Outputs (`-t`)", UNIVERSE.all_targets)
    yield ""
    yield from _entries("Inputs (`-f`)", UNIVERSE.all_frontends)


PAGES = {"operations.md": operations, "compiling.md": passes}


def current_text(page: str) -> str:
    """What a page should hold."""
    written = (DOCS / page).read_text(encoding="utf-8").partition(MARKER)[0]
    return f"{written}{MARKER}\n" + "".join(f"{line}\n" for line in PAGES[page]())


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(current_text(name), encoding="utf-8")
