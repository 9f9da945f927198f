"""Mistakes that other GPU compilers and division libraries have shipped. Each expected value is stated here."""

import re
import struct

import numpy as np
import pytest
import yaml
from support.kernels import check, kernel

import rocroller_dialect as rr
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.targets import TARGETS

pytestmark = pytest.mark.parametrize("target", TARGETS)

MAX32, MIN64 = 2**32 - 1, -(2**63)


def operand(name, t, source, value):
    """Lines that give a value from one place, and the launch's arguments for them."""
    if source == "constant":
        return f"%{name} = rrexpr.constant {value} : {t}", {}
    if source == "argument":
        return f'%{name} = rrexpr.command_arg "{name}" : {t}', {name: value}
    index = {"lane": "%i", "wave": "%group"}[source]
    lines = f"""%{name}.p = rrexpr.command_arg "{name}" : !rrexpr.ptr<{t}>
        %{name} = rrexpr.load %{name}.p[{index}] : !rrexpr.ptr<{t}>, ui32"""
    return lines, {name: value if isinstance(value, list) else [value]}


def results(target, t, body, names, hoist=True, size=1, **operands):
    """Each named value in each work-item. An operand is given as its type, its source and its value."""
    lines, args = ["%group = rrexpr.workgroup_id x : ui32"], {}
    for name, spec in operands.items():
        text, given = operand(name, *spec)
        lines.append(text)
        args |= given
    lines.append(body)
    for name in names:
        lines.append(f'%{name}.out = rrexpr.command_arg "{name}" : !rrexpr.ptr<{t}>')
        lines.append(f"rrexpr.store %{name}, %{name}.out[%i] : !rrexpr.ptr<{t}>, ui32")
        args[name] = f"random:{size}"
    buffers = check(kernel("\n".join(lines), size), target, hoist=hoist, **args)
    return [buffers[name].tolist() for name in names]


def divide(target, t, dividends, divisor, source, by, hoist=True):
    body = f"%q = rrexpr.div %x, %d : {t}\n%r = rrexpr.rem %x, %d : {t}"
    x = (t, source, dividends if source == "lane" else dividends[0])
    d = (t, by, [divisor] * len(dividends) if by == "lane" else divisor)
    return results(target, t, body, "qr", hoist, len(dividends), x=x, d=d)


@pytest.mark.parametrize(
    ("divisor", "quotients", "remainders"),
    [
        (1, [0, 2**31 - 1, 2**31, MAX32 - 1, MAX32], [0] * 5),
        (2**31, [0, 0, 1, 1, 1], [0, 2**31 - 1, 0, 2**31 - 2, 2**31 - 1]),
        (MAX32, [0, 0, 0, 0, 1], [0, 2**31 - 1, 2**31, MAX32 - 1, 0]),
    ],
)
def test_launch_time_divisors_at_the_ends(target, divisor, quotients, remainders):
    dividends = [0, 2**31 - 1, 2**31, MAX32 - 1, MAX32]
    for hoist in (True, False):
        assert divide(target, "ui32", dividends, divisor, "lane", "argument", hoist) == [quotients, remainders]


@pytest.mark.parametrize("by", ["constant", "argument", "lane"])
def test_the_least_si64(target, by):
    remainder = MIN64 + 119537720 * 77158673929
    assert divide(target, "si64", [MIN64], -77158673929, "lane", by) == [[119537720], [remainder]]
    assert divide(target, "si64", [MIN64, MIN64 + 1], MIN64, "lane", by) == [[1, 0], [0, MIN64 + 1]]


@pytest.mark.parametrize("by", ["constant", "argument", "wave"])
def test_uniform_division(target, by):
    assert divide(target, "ui32", [221184], 320, "wave", by) == [[691], [64]]
    assert divide(target, "si32", [221184], 320, "argument", by, hoist=False) == [[691], [64]]


@pytest.mark.parametrize("by", ["constant", "argument"])
def test_an_even_divisor_whose_multiplier_needs_33_bits(target, by):
    assert divide(target, "ui32", [223, 224, MAX32], 224, "lane", by) == [[0, 1, 19173961], [223, 0, 31]]


@pytest.mark.parametrize("source", ["constant", "argument", "wave", "lane"])
def test_a_negative_addend_is_not_an_or(target, source):
    body = "%s = rrexpr.ashr %x, %n : si32, si32\n%v = rrexpr.add %s, %c : si32"
    operands = {"x": ("si32", source, 128), "n": ("si32", "constant", 3), "c": ("si32", "constant", -16)}
    assert results(target, "si32", body, "v", hoist=False, **operands) == [[0]]


@pytest.mark.parametrize("hoist", [True, False])
def test_the_high_product_of_small_signed_numbers_read_as_unsigned(target, hoist):
    body = """%a = rrexpr.command_arg "a" in [-8, 8] : si32
        %b = rrexpr.command_arg "b" in [-8, 8] : si32
        %out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
        %x = rrexpr.reinterpret %a : si32 to ui32
        %y = rrexpr.reinterpret %b : si32 to ui32
        %v = rrexpr.mul_hi %x, %y : ui32
        rrexpr.store %v, %out[%i] : !rrexpr.ptr<ui32>, ui32"""
    for a, b, high in ((-1, -1, 2**32 - 2), (-8, 8, 7), (8, 8, 0)):
        assert check(kernel(body, 1), target, hoist=hoist, a=a, b=b, out="random:1")["out"].tolist() == [high]


@pytest.mark.parametrize("source", ["argument", "wave", "lane"])
def test_bit_fields_of_width_32(target, source):
    body = """%u = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to ui64
        %y = rrexpr.reinterpret %x : ui32 to si32
        %s = rrexpr.bitfield_extract %y offset 0 width 32 : si32 to ui64
        %m = rrexpr.bitfield_extract %w offset 16 width 32 : ui64 to ui64
        %c = rrexpr.bitfield_combine %x, %w src_offset 0 dst_offset 32 width 32 : ui32, ui64
        %low = rrexpr.bitfield_combine %w, %x src_offset 32 dst_offset 0 width 32 : ui64, ui32
        %l = rrexpr.convert %low : ui32 to ui64"""
    operands = {"x": ("ui32", source, 0xDEADBEEF), "w": ("ui64", source, 0x0123456789ABCDEF)}
    expected = [0xDEADBEEF, 0xFFFFFFFFDEADBEEF, 0x456789AB, 0xDEADBEEF89ABCDEF, 0x01234567]
    assert results(target, "ui64", body, "usmcl", hoist=False, **operands) == [[value] for value in expected]


@pytest.mark.parametrize(("t", "index"), [("si32", -1), ("ui32", 2**30 + 1)])
@pytest.mark.parametrize("added", ["%item", "%group"])
def test_an_index_is_extended_before_it_is_scaled(target, t, index, added):
    """The pointer lies where the index leads back to the buffer, which is 4 GiB away for the second."""
    body = f"""%p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
        %first = rrexpr.command_arg "first" : {t}
        %g = rrexpr.workgroup_id x : ui32
        %group = rrexpr.convert %g : ui32 to {t}
        %item = rrexpr.convert %i : ui32 to {t}
        %j = rrexpr.add %first, {added} : {t}
        %v = rrexpr.load %p[%j] : !rrexpr.ptr<f32>, {t}
        %twice = rrexpr.add %v, %v : f32
        rrexpr.store %twice, %p[%j] : !rrexpr.ptr<f32>, {t}"""
    size, groups = (3, 1) if added == "%item" else (1, 1)
    compiled, data, memory = rr.compile(kernel(body, size), target), np.float32([1, 2, 3, 4]), Memory()
    kernarg = compiled.kernels["k"].pack({"p": memory.add("p", data.view(np.uint8)) - 4 * index, "first": index})
    simulate(read_assembly(compiled.assembly), "k", [groups], kernarg, memory)
    assert data.tolist() == ([2, 4, 6, 4] if size == 3 else [2, 2, 3, 4])


def test_70_loads_in_flight(target):
    """More than the counter of loads can count. The store in between keeps them all before their uses."""
    lines = ['%p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>', "%s0 = rrexpr.constant 0 : ui32"]
    for n in range(70):
        lines.append(f"%c{n} = rrexpr.constant {2 * n} : ui32\n%j{n} = rrexpr.add %i, %c{n} : ui32")
        lines.append(f"%v{n} = rrexpr.load %p[%j{n}] : !rrexpr.ptr<ui32>, ui32")
    lines.append("rrexpr.store %i, %p[%i] : !rrexpr.ptr<ui32>, ui32")
    lines += [f"%s{n + 1} = rrexpr.mul_add %v{n}, %v{n}, %s{n} : ui32" for n in range(70)]
    lines.append("rrexpr.store %s70, %p[%i] : !rrexpr.ptr<ui32>, ui32")
    total = check(kernel("\n".join(lines), 1), target, p=list(range(1, 141)))["p"][0]
    assert total == 70 * 139 * 141 // 3  # The squares of the first 70 odd numbers.


def test_a_wide_conditional_store_whose_registers_are_reused_at_once(target):
    wide = "vector<4xui32>"
    lines = [f'%p = rrexpr.command_arg "p" : !rrexpr.ptr<{wide}>', '%n = rrexpr.command_arg "n" : ui32']
    lines.append("%inside = rrexpr.cmp lt, %i, %n : ui32")
    for row in range(3):
        for column in range(4):
            lines.append(f"%c{row}{column} = rrexpr.constant {4 * row + column + 1} : ui32")
            lines.append(f"%e{row}{column} = rrexpr.xor %i, %c{row}{column} : ui32")
        parts = ", ".join(f"%e{row}{column}" for column in range(4))
        lines.append(f"%v{row} = rrexpr.concatenate {parts} : (ui32, ui32, ui32, ui32) -> {wide}")
        lines.append(f"%r{row} = rrexpr.constant {64 * row} : ui32\n%j{row} = rrexpr.add %i, %r{row} : ui32")
        lines.append(f"rrexpr.store %v{row}, %p[%j{row}] {'if %inside' * (row != 1)} : !rrexpr.ptr<{wide}>, ui32")
    stored = check(kernel("\n".join(lines)), target, p="zeros:192", n=37)["p"].reshape(3, 64, 4)
    expected = [
        [[(i ^ 4 * row + column + 1) * (row == 1 or i < 37) for column in range(4)] for i in range(64)]
        for row in range(3)
    ]
    assert stored.tolist() == expected


@pytest.mark.parametrize("hoist", [True, False])
def test_pack_the_metadata_and_the_loads_agree_on_mixed_arguments(target, hoist):
    body = """%byte = rrexpr.command_arg "byte" : ui8
        %p = rrexpr.command_arg "p" : !rrexpr.ptr<vector<15xui8>>
        %half = rrexpr.command_arg "half" : f16
        %long = rrexpr.command_arg "long" : ui64
        %single = rrexpr.command_arg "single" : f32
        %v = rrexpr.concatenate %byte, %half, %long, %single : (ui8, f16, ui64, f32) -> vector<15xui8>
        rrexpr.store %v, %p[%i] : !rrexpr.ptr<vector<15xui8>>, ui32"""
    given = {"byte": 0xAB, "half": -1.5, "long": 0x0123456789ABCDEF, "single": 2.5}
    stored = check(kernel(body, 1), target, hoist=hoist, p="zeros:1", **given)["p"]
    assert stored.tobytes() == struct.pack("<BeQf", *given.values())

    compiled = rr.compile(kernel(body, 1), target, hoist=hoist)
    given["p"] = 0x7F00_0000_1000
    kernarg = compiled.kernels["k"].pack(given)
    [entry] = yaml.safe_load(re.search(r"(?s)\n---\n.*\n\.\.\.", compiled.assembly)[0])["amdhsa.kernels"]
    assert entry[".kernarg_segment_size"] == len(kernarg)
    if not hoist:
        formats = {"byte": "B", "p": "Q", "half": "e", "long": "Q", "single": "f"}
        slots = [kernarg[slot[".offset"] :][: slot[".size"]] for slot in entry[".args"]]
        assert slots == [struct.pack(f"<{letter}", given[name]) for name, letter in formats.items()]
