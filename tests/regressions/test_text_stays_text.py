"""A comment or a name, from the source text to each output. The back end, C and YAML also have tests of their own."""

import io
import re

import pytest
import yaml
from support.kernels import check, kernel

import rocroller_dialect as rr
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.ops.parsing import new_context
from rocroller_dialect.universe import UNIVERSE

MARK = "planted"
TEXTS = [
    f"a\n{MARK}\n",
    f"a\r{MARK}",
    f"a\u2028{MARK}\x85{MARK}\x0b{MARK}\x1b[2J",
    f'"]; {MARK} [label="\\',
    f"'); {MARK}(); ('",
    f"*/ {MARK} /* ??/",
    f"x: y\n{MARK}: &a *a #",
    "{" + MARK + "} %s",
]


def quoted(text):
    return '"' + "".join(f"\\{byte:02X}" for byte in text.encode()) + '"'


def source(text):
    return kernel(f"""%out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
        %n = rrexpr.command_arg {quoted(text)} in [1, 100] {{comment = {quoted(text)}}} : ui32
        %q = rrexpr.div %i, %n {{comment = {quoted(text)}}} : ui32
        rrexpr.store %q, %out[%i] {{comment = {quoted(text)}}} : !rrexpr.ptr<ui32>, ui32""")


def output(name, text):
    module, stream = rr.parse(source(text)), io.StringIO()
    if name != "dot":
        CompilePass("gfx942").apply(new_context(), module)
    UNIVERSE.all_targets[name]()().emit(new_context(), module, stream)
    return stream.getvalue()


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("name", ["amdgpu-asm", "c-header", "dot", "report"])
def test_no_output_gets_a_line_or_a_control_character_from_it(name, text):
    printed = output(name, text)
    assert MARK in printed
    assert not [line for line in printed.splitlines() if line.lstrip().startswith(MARK)]
    assert all(c.isprintable() or c in "\n\t" for c in printed)


@pytest.mark.parametrize("text", TEXTS)
def test_dot_has_it_only_inside_labels(text):
    def without_labels(text):
        return re.sub(r'label="(?:[^"\\\n]|\\.)*"', "", output("dot", text))

    assert without_labels(text) == without_labels("plain")


@pytest.mark.parametrize("text", TEXTS)
def test_yaml_has_it_only_as_a_value(text):
    def keys(text):
        nodes, found = [yaml.safe_load(output("rocroller", text))], []
        while nodes:
            node = nodes.pop()
            found += node if isinstance(node, dict) else ()
            nodes += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        return found

    assert keys(text) == keys("plain")


@pytest.mark.parametrize("text", TEXTS)
def test_it_is_packed_by_its_name_and_survives_printing(text):
    printed = str(rr.parse(source(text)))
    assert check(printed, **{text: 7, "out": "zeros:64"})["out"].tolist() == [i // 7 for i in range(64)]


@pytest.mark.parametrize("text", TEXTS)
def test_a_message_about_it_cannot_steer_a_terminal(text):
    with pytest.raises(rr.Error, match=MARK) as caught:
        rr.compile(source(text), "gfx942").kernels["k"].pack({"out": 0, text: 0})
    assert str(caught.value).replace("\n", "").isprintable()


@pytest.mark.parametrize("text", TEXTS)
def test_a_fragment_has_it_only_in_comments(text):
    def instructions(text):
        function = f"""func.func @f() -> ui32 {{
            %v = rrexpr.register "v1" : ui32
            %n = rrexpr.command_arg {quoted(text)} : ui32
            %s = rrexpr.xor %v, %n {{comment = {quoted(text)}}} : ui32
            func.return %s : ui32
        }}"""
        stream, options = io.StringIO(), {"results": ("v2",), "free": ("s[8:15]",)}
        printer = UNIVERSE.all_targets["amdgpu-fragment"]()(function="f", target="gfx942", **options)
        printer.emit(new_context(), rr.parse(function), stream)
        return [line for line in stream.getvalue().splitlines() if not line.lstrip().startswith(";")]

    assert instructions(text) == instructions("plain")
