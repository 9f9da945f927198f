"""The builder's variables, loops and branches do in each lane what the same Python would."""

import math

import numpy as np
import pytest
from support.kernels import evaluated

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

LANES = 64


@pytest.fixture
def k():
    return rb.Kernel("k", LANES)


def each_lane(k, result, **args):
    """What the value is in each work-item, after a trip through the text form."""
    k.arg("out", rb.pointer(result.type))[k.workitem_id.x] = result
    return evaluated(str(k), out=f"zeros:{LANES}", **args)["out"].tolist()


def test_a_counted_loop_carries_what_it_assigns_and_nothing_else(k):
    total, last, weight = k.var(0).named("total"), k.var(99), k.var(3)
    for i in k.range(2, k.workitem_id.x, 5):
        total += i * weight
        last.set(i)
    assert each_lane(k, total * 100 + last) == [
        sum(range(2, n, 5)) * 300 + [99, *range(2, n, 5)][-1] for n in range(LANES)
    ]
    assert "iter_args(%total" in str(k) and "-> (ui32, ui32) :" in str(k)


def test_nested_loops_and_a_variable_of_the_outer_one(k):
    total, step = k.var(0), k.var(2)
    for i in k.range(k.workitem_id.x % 7):
        row = k.var(i)
        for j in k.range(i):
            row += j * step
        total += row
    assert each_lane(k, total) == [sum(i + i * (i - 1) for i in range(n % 7)) for n in range(LANES)]


def test_an_inner_loop_that_only_reads_sees_the_outer_trip_s_value(k):
    power, total = k.var(1), k.var(0)
    for _ in k.range(4):
        for _ in k.range(2):
            total += power
        power *= 3
    assert each_lane(k, total) == [2 * (1 + 3 + 9 + 27)] * LANES


def test_a_signed_start_with_an_unsigned_end(k):
    count = k.var(0)
    for _ in k.range(k.workitem_id.x.convert(rb.si32) - 5, k.arg("n", rb.ui32)):
        count += 1
    assert each_lane(k, count, n=10) == [len(range(n - 5, 10)) for n in range(LANES)]


def test_while_with_if_and_else(k):
    def collatz(n):
        return 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)

    n, steps = k.var(k.workitem_id.x + 1), k.var(0)
    with k.while_(lambda: n != 1):
        with k.if_(n % 2 == 1):
            n.set(3 * n + 1)
        with k.else_():
            n //= 2
        steps += 1
    assert each_lane(k, steps) == [collatz(n + 1) for n in range(LANES)]
    assert str(k).count("scf.if") == 1


def test_the_condition_of_a_while_reads_memory_anew(k):
    links, at = k.arg("links", rb.pointer(rb.ui32)), k.var(k.workitem_id.x)
    with k.while_(lambda: links[at] != at):
        at.set(links[at])
    parents = [max(n - 3, n // 16 * 16) for n in range(LANES)]
    assert each_lane(k, at, links=parents) == [n // 16 * 16 for n in range(LANES)]


def test_each_arm_keeps_what_only_the_other_assigns(k):
    i, a, b = k.workitem_id.x, k.var(1), k.var(2)
    with k.if_(i < 10):
        a += 2
    with k.else_():
        b += a
        with k.if_(i < 20):
            b *= 2
        with k.else_():
            a.set(0)
    assert each_lane(k, a * 10 + b) == [32] * 10 + [16] * 10 + [3] * 44


def test_when_guards_assignments_branches_and_loops(k):
    i, x = k.workitem_id.x, k.var(7)
    with k.when(i % 4 != 0):
        x += 1
        for _ in k.range(12 // (i % 4)):
            x += 10
        with k.if_(3 // (i % 4) == 3):
            x += 1000
        with k.else_():
            x += 2000
    assert each_lane(k, x) == [7, 1128, 2068, 2048] * 16


def test_lists_of_variables(k):
    matrix = k.var([[1, 0], [0, 1]])
    for _ in k.range(k.workitem_id.x % 16):
        for row in matrix:
            row.set([row[0] + row[1], row[0]])
    matrix[0, 1] += 100
    expected = [np.linalg.matrix_power([[1, 1], [1, 0]], n % 16)[0, 1] + 100 for n in range(LANES)]
    assert each_lane(k, matrix[0][1]) == expected


def test_get_is_not_changed_later_and_a_swap_reads_first(k):
    pair = k.var([1, 2])
    a, b = k.var(3), k.var(4)
    for _ in k.range(k.workitem_id.x % 2):
        old = a.get()
        a.set(b)
        b.set(old)
        pair.set(pair[::-1])
    assert each_lane(k, pair[0] * 100 + a * 10 + b) == [134, 243] * 32


def test_an_online_softmax(k):
    logits = np.random.default_rng(0).normal(0, 9, (LANES, 11)).astype(np.float32)
    p, largest, total = k.arg("p", rb.pointer(rb.f32)), k.var(-math.inf), k.var(0.0)
    for i in k.range(11):
        x = p[k.workitem_id.x * 11 + i]
        peak = rb.maximum(largest, x)
        total.set(total * rb.exp(largest - peak) + rb.exp(x - peak))
        largest.set(peak)
    expected = np.exp(logits - logits.max(axis=1, keepdims=True)).sum(axis=1)
    assert each_lane(k, total, p=logits) == pytest.approx(expected, rel=1e-5)


def test_a_load_in_a_loop_is_not_the_load_before_it(k):
    p, i, reload = k.arg("p", rb.pointer(rb.ui32)), k.workitem_id.x, rb.positional(0, rb.ui32)
    before, template = p[i], p[reload]
    for _ in k.range(3):
        p[i] = p[i] + rb.substitute(template, i)
    assert each_lane(k, p[i] + before, p=list(range(LANES))) == [9 * n for n in range(LANES)]


def test_lds_arrays_views_and_reductions(k):
    i, tile = k.workitem_id.x, k.lds(rb.ui32, (8, 12))
    tile[i // 8][i % 8] = i
    k.barrier(lds_only=True)
    row = tile.view(rb.vector(4, rb.ui32))[(i % 8).convert(rb.ui8), 1]
    assert (tile.shape, tile[0].shape, row.type) == ((8, 12), (12,), rb.vector(4, rb.ui32))
    result = row[3] + tile[2].pointer[1] * 100 + k.workgroup_reduce("max", i) * 10000
    assert each_lane(k, result) == [n % 8 * 8 + 7 + 1700 + 630000 for n in range(LANES)]


def test_atomics(k):
    i, p = k.workitem_id.x, k.arg("p", rb.pointer(rb.ui32))
    with k.when(i < 40):
        p.atomic("add", 0, i, when=i % 2 == 1)
    p.atomic("max", 1, i)
    p.store(2 + i, p.compare_and_swap(70 + i, 5, 6) + 1, nontemporal=True)
    result = evaluated(str(k), p=[0] * 70 + [5, 4] * 32)["p"].tolist()
    assert result == [400, 63, *[6, 5] * 32, 0, 0, 0, 0, *[6, 4] * 32] and "nontemporal" in str(k)


def test_a_function_has_loops_too():
    f = rb.Function("factorial")
    product = f.var(1, rb.ui64)
    for i in f.range(f.parameter("n", rb.ui8)):
        product *= i + 1
    f.returns(product)
    assert rr.evaluate(str(f), "factorial", [20]) == [math.factorial(20)]


def value_outlives_its_loop(k, i, p):
    for _ in k.range(4):
        x = i + 1
    p[0] = x


def value_outlives_its_branch(k, i, p):
    x = i
    with k.if_(i > 0):
        x = i + 1
    p[0] = x


def variable_outlives_its_loop(k, i, p):
    for _ in k.range(4):
        x = k.var(0)
    p[0] = x


def value_is_rebound(k, i, p):
    for j in k.range(4):
        p[j] = i
        i = i + 1


def number_is_rebound(k, i, p):
    stage = 0
    with k.while_(lambda: p[0] > 0):
        p[stage] = i
        stage ^= 1


def variable_is_rebound(k, i, p):
    x = k.var(0)
    with k.when(i > 0):
        x = x + 1


def loop_is_broken(k, i, p):
    for j in k.range(4):
        p[j] = i
        break


def loops_are_zipped(k, i, p):
    for a, b in zip(k.range(4), k.range(5)):
        p[a] = b


def else_comes_late(k, i, p):
    with k.if_(i > 0):
        p[i] = 1
    p[i] = 2
    with k.else_():
        p[i] = 3


def module_is_asked_for_early(k, i, p):
    for _ in k.range(4):
        k.module()


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (value_outlives_its_loop, r"value of the loop of line \d+, which has ended: write `x = k.var"),
        (value_outlives_its_branch, r"value of the block of line \d+, which has ended"),
        (variable_outlives_its_loop, "declared inside the loop"),
        (value_is_rebound, "no trip would see the new `i`: write `i = k.var"),
        (number_is_rebound, "no trip would see the new `stage`"),
        (variable_is_rebound, r"leaves the variable as it was: write `x.set"),
        (loop_is_broken, "left by break.*k.while_"),
        (loops_are_zipped, "nest them"),
        (else_comes_late, "must directly follow"),
        (module_is_asked_for_early, "has not ended yet"),
        (lambda k, i, p: k.while_(i > 0).__enter__(), "write k.while_.lambda"),
        (lambda k, i, p: k.range(9, 0, -1), "counts upwards"),
        (lambda k, i, p: k.range(1.5), "not in f32"),
        (lambda k, i, p: k.var(0.0).set(i), "holds f32, and cannot be given ui32"),
        (lambda k, i, p: k.var([0, 0])[i], "a Python number must index them"),
        (lambda k, i, p: k.var([0, 0])[0, 1], "no item"),
        (lambda k, i, p: k.var([0, 0]).set([1]), "2 variables"),
        (lambda k, i, p: k.lds(rb.f16, (4, 6))[i, 6], "6 is outside an axis"),
        (lambda k, i, p: k.lds(rb.f16, (4, 6)).store(i, 0), "an index for each axis"),
        (lambda k, i, p: k.lds(rb.f16, (4, 6))[0, :4], "take view"),
        (lambda k, i, p: k.lds(rb.f16, (4, 6)).view(rb.f64), "not a whole number of f64"),
        (lambda k, i, p: p.atomic("mul", 0, 1), "one of add, sub"),
    ],
)
def test_mistakes_say_what_to_write(k, mistake, complaint):
    with pytest.raises(rr.Error, match=complaint) as caught:
        mistake(k, k.workitem_id.x, k.arg("p", rb.pointer(rb.ui32)))
        k.module()
    assert caught.value.place.file == __file__


def test_a_name_may_be_used_again_for_something_else(k):
    x, total = k.workitem_id.x, k.var(0)
    parts = [x, x + 1]
    for i in k.range(3):
        for x in [part + i for part in parts]:
            total += x
    assert each_lane(k, total) == [6 * n + 9 for n in range(LANES)]


def test_an_early_return_under_a_condition_is_warned_of(k):
    def body():
        with k.if_(k.workitem_id.x > 3):
            return

    with pytest.warns(UserWarning, match="would act for all lanes alike"):
        body()


def test_a_plain_list_that_a_loop_updates_is_warned_of(k):
    p = k.arg("p", rb.pointer(rb.ui32))
    offsets = [[k.workitem_id.x]]
    with pytest.warns(UserWarning, match="write `offsets = k.var"):
        for i in k.range(4):
            p[offsets[0][0]] = i
            offsets[0][0] += LANES
