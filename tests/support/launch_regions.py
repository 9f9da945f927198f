"""Launch regions that cover every operator, arguments for them, and a C program around the header."""

import ctypes
import random
import struct
import subprocess

from rocroller_dialect.core.datatypes import (
    BUFFER,
    F16,
    F32,
    F64,
    FP4,
    I1,
    I32,
    INTEGERS,
    SI8,
    SI16,
    SI32,
    UI16,
    UI32,
    UI64,
    pointer,
    vector,
)
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.graph.body import Launch
from rocroller_dialect.graph.expr import concatenate, constant, node, postorder, select
from support.operations import PREDICATES, operations, sample
from support.tools import require


def argument(name, t, bounds=None, multiple_of=1):
    return node("command_arg", t, (), (name, bounds, multiple_of, False))


def kernel_of(roots, name="k", **fields):
    """A kernel with one argument for each root, and the signature that they and the grid need."""
    kernel = Launch(name, (64, 1, 1), **fields)
    leaves = postorder([*roots, *(kernel.grid or ())])
    kernel.signature = {leaf.attrs[0]: leaf for leaf in leaves if leaf.op == "command_arg"}
    offset = 0
    for index, root in enumerate(roots):
        kernel.define(f"r{index}", root)
        kernel.offsets[f"r{index}"] = offset = offset + -offset % min(4 * root.type.words, 8)
        offset += 4 * root.type.words
    return kernel


def _legal_operations(t):
    wide_enough = [row for row in operations(t) if t.bits >= 32 or not row.op.startswith("magic")]
    return [row for row in wide_enough if row.type.bits <= 64]


def integer_operations(t):
    operands = [[argument(f"{s}_{i}", s) for i, s in enumerate(row.types)] for row in _legal_operations(t)]
    return [node(row.op, row.type, tuple(args), row.attrs) for row, args in zip(_legal_operations(t), operands)]


def float_operations(t):
    """Those that C computes too, if `t` is `f32` or `f64`."""
    a, b = argument("a", t), argument("b", t)
    found = [a.apply(op, b) for op in ("add", "sub", "mul", "div", "min", "max")]
    found += [a.apply(op) for op in ("neg", "abs", "rcp", "trunc")] + [a.compare(p, b) for p in PREDICATES]
    found += [a.convert(u) for u in (*INTEGERS, I1, I32, F32, F64)]
    found += [argument(f"{s}_0", s).convert(t) for s in (*INTEGERS, I1)]
    found += [argument(f"{s}_0", s).extract(3, 12, t) for s in (SI32, UI64)]
    any_bits = argument("bits", t.unsigned).reinterpret(t)
    return [*found, a * b + a, (a / b - 3).convert(SI32), -any_bits, any_bits + b, select(a.compare("lt", b), a, b)]


def vector_operations():
    address, word, flag = argument("address", pointer(F32)), argument("word", UI32), argument("flag", I1)
    buffer = concatenate([address, word, constant(0x20000, I32)], BUFFER)
    shorts, singles = argument("shorts", vector(7, SI16)), argument("singles", vector(3, F32))
    nibbles, halves = argument("nibbles", vector(6, FP4)), argument("halves", vector(2, F16))
    return [
        *(buffer, shorts, singles, nibbles, halves, -halves, nibbles.element(5)),
        *(node("bitfield_combine", BUFFER, (word, buffer), (2, offset, 20)) for offset in (0, 50, 64, 108)),
        *(buffer.extract(offset, 30, t) for offset in (0, 40, 98) for t in (UI32, F64)),
        *(shorts * shorts, shorts >> word, shorts.element(6), shorts.convert(vector(7, SI8)), ~shorts),
        *(singles / (singles + 1), select(flag, singles, -singles), singles.reinterpret(vector(6, UI16))),
        concatenate([shorts.element(0), buffer, shorts], vector(16, SI16)),
        address.reinterpret(UI64) + 4,
    ]


def random_integer_program(seed, size=60):
    """Operations on one another's results, from arguments with ranges: what bounds must get right."""
    rng = random.Random(seed)
    values = {t: [] for t in (*INTEGERS, I1, I32)}
    for t, index in [(t, index) for t in INTEGERS for index in range(3)]:
        bounds = tuple(sorted((sample(t, rng), sample(t, rng))))
        values[t].append(argument(f"{t}_{index}", t, bounds) if index else constant(sample(t, rng), t))
    values[I1].append(argument("flag", I1))
    rows = _legal_operations(INTEGERS[seed % 8]) * 2 + _legal_operations(rng.choice(INTEGERS))
    rows += [row for row in rows if row.op in ("add", "sub", "mul", "div", "rem", "and", "select")] * 3
    roots = []
    for row in rng.choices(rows, k=size):
        roots.append(node(row.op, row.type, tuple(rng.choice(values[t][-6:]) for t in row.types), row.attrs))
        values[row.type].append(roots[-1])
    return roots


def _sample_value(declared, t, rng):
    if t.is_vector:
        return [_sample_value(declared, t.inner, rng) for _ in range(t.count)]
    if t.is_float:
        ordinary = floats.encode(rng.choice([sample(INTEGERS[6], rng), rng.uniform(-3, 3), 0.0, -0.0]), t)
        form = floats.FORMATS[t]
        special = rng.choice([1, form.largest, form.infinity or 0, form.nan or 0]) | rng.getrandbits(1) << t.bits - 1
        return floats.decode(rng.choice([ordinary, ordinary, rng.getrandbits(t.bits), special]) & t.mask, t)
    if t is I1:
        return rng.random() < 0.5
    step = declared.multiple_of
    low, high = declared.range or (t.min, t.max)
    low, high = -(-low // step), high // step
    return step * rng.choice([low, high, rng.randint(low, high), *[min(max(sample(t, rng), low), high)] * 4])


def sample_arguments(kernel, rng):
    """Edge and random values that keep the promises of a `CompiledKernel`."""
    return {declared.name: _sample_value(declared, declared.type, rng) for declared in kernel.arguments}


def _c_member(t, given):
    if t.is_vector:
        elements = [_c_member(t.inner, element) for element in given]
        return elements[0][0] * t.count, tuple(value for _, value in elements)
    if t in (F32, F64):
        return ctypes.c_float if t is F32 else ctypes.c_double, given
    return getattr(ctypes, f"c_uint{8 * t.size}"), floats.encode(given, t) if t.is_float else given


def _c_struct(kernel, args):
    members = [_c_member(declared.type, args[declared.name]) for declared in kernel.arguments]
    fields = [(f"m{index}", c_type) for index, (c_type, _) in enumerate(members)] or [("unused", ctypes.c_char)]
    return bytes(type("Arguments", (ctypes.Structure,), {"_fields_": fields})(*(value for _, value in members)))


_DRIVER = """
#define RUN(k, GRID) { k##_args args; unsigned char kernarg[k##_kernarg_size + 1]; uint32_t grid[3] = {0}; \\
  const char *error; size_t i; memset(kernarg, 0xA5, sizeof kernarg); \\
  if (size != sizeof args || fread(&args, size, 1, stdin) != 1) return 1; \\
  if ((error = k##_pack(&args, kernarg))) printf("%s", error); \\
  else for (i = 0; i < sizeof kernarg; ++i) printf("%02x", kernarg[i]); \\
  if ((error = GRID)) printf("|%s\\n", error); else printf("|%u %u %u\\n", grid[0], grid[1], grid[2]); break; }
int main(void) {
  uint32_t which, size;
  while (fread(&which, 4, 1, stdin) && fread(&size, 4, 1, stdin)) switch (which) {
"""
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror")


def run_header(headers, kernels, cases, directory, options=("-O0",)):
    """What C makes of each (index of a kernel, arguments): the bytes or a complaint, and the grid or a complaint.

    `kernels` are `CompiledKernel`s by the prefix that they have in `headers`.
    """
    source = "".join(["#include <stdio.h>\n", *headers, _DRIVER])
    for index, prefix in enumerate(kernels):
        grid = f"{prefix}_grid(&args, grid)" if f" *{prefix}_grid(" in source else "NULL"
        source += f"case {index}: RUN({prefix}, {grid})\n"
    (directory / "driver.c").write_text(source + "}\nreturn 0;\n}\n")
    checks = ("-std=c99", *WARNINGS, "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all")
    subprocess.run([require("gcc"), *checks, *options, "driver.c", "-o", "driver"], cwd=directory, check=True)
    listed = list(kernels.values())
    structs = [(index, _c_struct(listed[index], args)) for index, args in cases]
    stdin = b"".join(struct.pack("<II", index, len(data)) + data for index, data in structs)
    output = subprocess.run([directory / "driver"], input=stdin, stdout=subprocess.PIPE, check=True).stdout.decode()
    answers = [line.split("|") for line in output.splitlines()]
    assert len(answers) == len(cases)
    # The byte after the segment must be as it was.
    return [(bytes.fromhex(packed[:-2]) if packed.endswith("a5") else packed, grid) for packed, grid in answers]


def check_same_bytes(modules, rounds, directory, *options):
    """The headers of compiled modules against `pack()`, on `rounds` sets of arguments for each kernel."""
    kernels = {name: kernel for compiled in modules for name, kernel in compiled.kernels.items()}
    listed, rng = list(kernels.values()), random.Random(2)
    cases = [(index, sample_arguments(kernel, rng)) for index, kernel in enumerate(listed) for _ in range(rounds)]
    answers = run_header([compiled.c_header() for compiled in modules], kernels, cases, directory, *options)
    for (index, args), (packed, _) in zip(cases, answers):
        assert packed == listed[index].pack(args), (listed[index], args)
