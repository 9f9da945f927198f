"""What the source calls its values, for messages and traces."""

import re

from xdsl.ir import Operation, SSAValue

from ...ops.places import place_of

_RESULTS = re.compile(r"((?:%[\w$.-]+(?::\d{1,6})?[\s,]*)+)=", re.ASCII)
_RESULT = re.compile(r"(%[\w$.-]+)(?::(\d+))?", re.ASCII)
_ASSIGNED = re.compile(r"(%[\w$.-]+)\s*=", re.ASCII)


def names_of(op: Operation) -> dict[SSAValue, str]:
    """The names of an operation's results and of its regions' arguments.

    They are read from its line, because xDSL's hints lack numbers and suffixes such as `_1`.
    """
    arguments = [block.args for region in op.regions for block in region.blocks]
    hinted = [*op.results, *(argument for group in arguments for argument in group)]
    names: dict[SSAValue, str] = {value: f"%{value.name_hint}" for value in hinted if value.name_hint}
    place = place_of(op)
    line = place.text[place.column - 1 :] if place else ""
    if written := _RESULTS.match(line):
        names.update(zip(op.results, _result_names(written[1])))
        line = line[written.end() :]
    if arguments and line.lstrip().startswith(op.name):
        names.update(zip(arguments[0], _ASSIGNED.findall(line.partition("{")[0])))
    return names


def _result_names(text: str) -> list[str]:
    """`%r:2` stands for `%r#0` and `%r#1`."""
    names = []
    for name, count in _RESULT.findall(text):
        names += [f"{name}#{index}" for index in range(int(count))] if int(count or 1) > 1 else [name]
    return names
