"""Operations that are selected together, or in another form than they were written: compared with the evaluator."""

import random

import numpy as np
import pytest
from support import walk
from support.kernels import check, kernel
from support.tools import assemble

from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.core.datatypes import F32

ONE_OF_EACH = ("gfx90a", "gfx942", "gfx950", "gfx1201")
OPERATIONS = ("add", "sub", "mul", "mul_add", "neg", "abs", "max", "div", "convert", "convert")


class Lines:
    """A kernel's body, written a value at a time. A value is its name and its type."""

    def __init__(self):
        self.lines, self.args = [], {}

    def add(self, text, t):
        self.lines.append(f"%v{len(self.lines)} = rrexpr.{text}")
        return f"%v{len(self.lines) - 1}", t

    def argument(self, t, value):
        name = f"a{len(self.args)}"
        self.args[name] = value
        return self.add(f'command_arg "{name}" : {t}', t)

    def load(self, t, data="random:64", condition=None):
        pointer, kind = self.argument(f"!rrexpr.ptr<{t}>", data)
        return self.add(f"load {pointer}[%i] {f'if {condition[0]}' if condition else ''} : {kind}, ui32", t)

    def constant(self, value, t):
        return self.add(f"constant {value} : {t}", t)

    def apply(self, op, *values):
        t = values[-1][1]
        return self.add(f"{op} {', '.join(name for name, _ in values)} : {t}", "i1" if op.startswith("cmp") else t)

    def convert(self, value, t):
        return self.add(f"convert {value[0]} : {value[1]} to {t}", t)

    def elements(self, t, count, data="random:64"):
        name, whole = self.load(f"vector<{count}x{t}>", data)
        return [self.add(f"element {name}[{index}] : {whole}", t) for index in range(count)]

    def join(self, values):
        names, types = zip(*values)
        whole = f"vector<{len(values)}x{types[0]}>"
        return self.add(f"concatenate {', '.join(names)} : ({', '.join(types)}) -> {whole}", whole)

    def store(self, value):
        name, t = self.convert(value, "ui8") if value[1] == "i1" else value
        pointer, kind = self.argument(f"!rrexpr.ptr<{t}>", "zeros:64")
        self.lines.append(f"rrexpr.store {name}, {pointer}[%i] : {kind}, ui32")

    def check(self, target):
        """The assembly, if its results are the evaluator's."""
        runner = Runner(kernel("\n".join(self.lines)), target)
        assemble(runner.compiled.assembly, target)
        runner.run(runner.prepare(self.args, 1))
        return runner.compiled.assembly


def edges(count, seed=0):
    """Rows of `f32` at which roundings and special values decide."""
    return np.concatenate([walk.operands(F32, 64, seed + n)[:64] for n in range(count)]).view(np.float32)


def alike(seed):
    """The same random operations on each of four elements, with operands that are shared, swapped and negated."""
    rng, k = random.Random(seed), Lines()
    pools = {t: [k.elements(t, 4) for _ in range(2)] for t in ("f16", "bf16", "f32")}
    pools["f32"].append(k.elements("f32", 4, edges(4, seed)))
    for t, pool in pools.items():
        pool += [[value] * 4 for value in (k.argument(t, -1.25), k.constant(rng.choice([0.0, 2.0, 0.3]), t), k.load(t))]
    for _ in range(14):
        t, op = (
            rng.choice(["f16", "f32", "f32", "bf16"]),
            rng.choice(OPERATIONS),
        )
        count = {"mul_add": 3, "neg": 1, "abs": 1, "convert": 1}.get(op, 2)
        source = pools[rng.choice(list(pools))] if op == "convert" else pools[t]
        columns = [source[-1], *(rng.choice(source)[:: rng.choice([1, 1, 1, -1])] for _ in range(count - 1))]
        rng.shuffle(columns)
        pools[t].append([k.convert(*row, t) if op == "convert" else k.apply(op, *row) for row in zip(*columns)])
        if rng.random() < 0.15:
            k.store(rng.choice(pools[t][-1]))
            pools[t][-1][3] = k.load(t)
    for pool in pools.values():
        k.store(k.join(pool[-1]))
        k.store(k.join([k.convert(value, "f16") for value in pool[-2]]))
    return k


@pytest.mark.parametrize("seed", range(16))
def test_operations_that_are_alike(seed):
    alike(seed).check(ONE_OF_EACH[seed % 4])


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("t", ["ui32", "si32"])
def test_small_fields_as_halves(t, target):
    k = Lines()
    word, other = k.load(t), k.load(t)

    def halves(source, offsets, width):
        texts = [f"bitfield_extract {source[0]} offset {offset} width {width} : {t} to {t}" for offset in offsets]
        return [k.convert(k.add(text, t), "f16") for text in texts]

    for offsets, width in (((0, 16, 12, 28), 4), ((0, 4, 24, 10), 2), ((8, 24, 0, 16), 8), ((6, 1, 17, 9), 7)):
        k.store(k.join(halves(word, offsets, width)))
        for others in (offsets, offsets[::-1]):
            pairs = zip(halves(word, offsets, width), halves(other, others, width))
            k.store(k.join([k.apply("sub", *pair) for pair in pairs]))
    assert "v_pk_add_f16" in k.check(target)


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_halves_written_in_place(target):
    k = Lines()
    a, b, integers = k.elements("f16", 4), k.elements("f16", 4), k.elements("si8", 4)
    for constant in (k.constant(0.0, "f16"), k.constant(-2.0, "f16"), k.constant(0.3, "f16")):
        k.store(k.join([k.apply("max", k.apply("add", x, y), constant) for x, y in zip(a, b)]))
    k.store(k.join([k.apply("min", x, k.apply("neg", y)) for x, y in zip(a, b[::-1])]))
    k.store(k.join([k.apply("sqrt", x) for x in a]))
    k.store(k.join([k.convert(n, "f16") for n in integers]))
    assert ("dst_sel:WORD_1" in k.check(target)) == (target == "gfx942")


@pytest.mark.parametrize("t", ["f16", "bf16", "f32", "f64"])
def test_integers_of_each_range(t):
    k = Lines()
    for source in ("ui32", "si32"):
        word = k.load(source)
        for width in (1, 8, 9, 10, 16, 17, 22, 23, 24, 25, 26):
            fields = [
                k.add(f"bitfield_extract {word[0]} offset {at} width {width} : {source} to {source}", source)
                for at in (0, 6)
            ]
            k.store(k.convert(fields[0], t))
            k.store(k.apply("sub", k.convert(k.apply("not", fields[0]), t), k.convert(fields[1], t)))
    k.check("gfx942")


@pytest.mark.parametrize("t", ["si32", "ui32", "si8", "ui64"])
def test_clamps_before_a_conversion(t):
    k = Lines()
    for low, high in ((0.0, 99.5), (-7.5, 3e10), (1.5, 1.0), (-300.0, -0.5), ("0x7FC00000", 5.0)):
        for first, second in ((("max", low), ("min", high)), (("min", high), ("max", low))):
            value = k.load("f32", edges(1))
            inner = k.apply(first[0], value, k.constant(first[1], "f32"))
            k.store(k.convert(k.apply(second[0], inner, k.constant(second[1], "f32")), t))
            k.store(k.convert(k.apply(second[0], value, k.constant(second[1], "f32")), t))
    k.check("gfx942")


@pytest.mark.parametrize("limit", [0.0, -0.0, 0.5, 0.51, -1.0, -1.01, 0.96875, 1e30, float("-inf"), float("nan")])
def test_a_scaled_integer_against_what_the_host_knows(limit):
    k = Lines()
    whole = k.apply("sub", k.convert(("%i", "ui32"), "si32"), k.constant(32, "si32"))
    scaled, known = k.apply("mul", k.convert(whole, "f32"), k.constant(1 / 32, "f32")), k.argument("f32", limit)
    for predicate in ("lt", "le", "gt", "ge"):
        k.store(k.apply(f"cmp {predicate},", scaled, known))
        k.store(k.apply(f"cmp {predicate},", known, scaled))
    assert "_f32" not in k.check("gfx942")


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("op", ["min", "max"])
def test_extremes_pass_over_signalling_nans_and_skipped_loads(op, target):
    k = Lines()
    best = k.constant(0.25, "f32")
    for seed in range(3):
        data = edges(1, seed)
        data.view(np.uint32)[seed::3] = 0x7F80_0001
        valid = k.apply("cmp lt,", k.load("si32"), k.constant(0, "si32"))
        best = k.apply("select", valid, k.apply(op, best, k.load("f32", data, valid)), best)
        k.store(k.apply(op, k.load("f32", data), k.load("f32", edges(1, 9))))
    k.store(best)
    assert "v_cndmask" not in k.check(target)


def test_division_by_powers_of_two():
    k = Lines()
    for t, divisors in (("f32", (0.25, -(2.0**127), 2.0**-127, 2.0**-128)), ("f16", (2.0**15, 2.0**-16, 2.0**-24))):
        value = k.load(t, edges(1).astype(np.float64).clip(-6e4, 6e4) if t == "f16" else edges(1))
        for divisor in divisors:
            k.store(k.apply("div", value, k.constant(f"{divisor:.17e}", t)))
    k.check("gfx1201")


@pytest.mark.parametrize("target", ONE_OF_EACH)
def test_each_exchange_of_lanes(target):
    k = Lines()
    value, lane = k.load("f32"), k.add("lane_id : ui32", "ui32")
    for mask in (0, 1, 2, 3, 4, 7, 8, 15, 16, 21, 32, 63, 65):
        other = k.apply("xor", lane, k.constant(mask, "ui32"))
        k.store(k.add(f"shuffle {value[0]}, {other[0]} : f32", "f32"))
    k.check(target)


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("size", [(40, 1, 1), (128, 2, 1), (24, 5, 2)])
def test_lane_ids(size, target):
    text = f"""
        rrexpr.kernel @k workgroup_size {list(size)} {{
          %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
          %x = rrexpr.workitem_id x : ui32
          %y = rrexpr.workitem_id y : ui32
          %z = rrexpr.workitem_id z : ui32
          %width = rrexpr.constant {size[0]} : ui32
          %height = rrexpr.constant {size[1]} : ui32
          %row = rrexpr.mul_add %z, %height, %y : ui32
          %i = rrexpr.mul_add %row, %width, %x : ui32
          %lane = rrexpr.lane_id : ui32
          rrexpr.store %lane, %p[%i] : !rrexpr.ptr<ui32>, ui32
        }}"""
    count = int(np.prod(size))
    lanes = check(text, target, p=f"zeros:{count}")["p"]
    assert lanes.tolist() == [i % (64 if target == "gfx942" else 32) for i in range(count)]
