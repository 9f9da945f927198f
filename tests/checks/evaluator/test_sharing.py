"""Work-items that share memory: LDS, barriers, races and atomics."""

import functools
import itertools
import random

import numpy as np
import pytest
from support.kernels import evaluated, kernel

from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.evaluator.races import Clock, Visitors
from rocroller_dialect.checks.run.compare import Mismatch, compare
from rocroller_dialect.checks.run.launch import Runner

GLOBAL, LDS = "!rrexpr.ptr<ui32>, ui32", "!rrexpr.ptr<ui32, lds>, ui32"
START = """%out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
    %tile = rrexpr.alloc_lds count 64 : !rrexpr.ptr<ui32, lds>
    %g = rrexpr.workgroup_id x : ui32
    %c0 = rrexpr.constant 0 : ui32
    %c1 = rrexpr.constant 1 : ui32
    %c63 = rrexpr.constant 63 : ui32
    %c64 = rrexpr.constant 64 : ui32
    %n = rrexpr.mul_add %g, %c64, %i : ui32
    %mirror = rrexpr.xor %i, %c63 : ui32
    """
PUT, GET = f"rrexpr.store %n, %tile[%i] : {LDS}\n", f"%v = rrexpr.load %tile[%mirror] : {LDS}\n"
OUT = f"rrexpr.store %v, %out[%n] : {GLOBAL}\n"
BARRIER = "rrexpr.barrier\n"


def fault(body, workgroups=1):
    with pytest.raises(KernelFault) as caught:
        evaluated(kernel(START + body), workgroups=workgroups, out="zeros:128")
    return caught.value


def test_each_workgroup_has_its_own_lds():
    found = evaluated(kernel(START + PUT + BARRIER + GET + OUT), workgroups=300, out="zeros:19200")["out"]
    np.testing.assert_array_equal(found, np.arange(19200) ^ 63)


def test_a_missing_barrier_names_both_lines_and_both_work_items():
    error = fault(PUT + GET)
    assert error.message.startswith("a race: %tile[63] is loaded here and stored by another work-item, with no barrier")
    assert error.workitem == (0, 0, 0) and "work-item (63, 0, 0) of workgroup (0, 0, 0) stores it at" in error.message
    assert (error.place.text.strip(), error.other_place.text.strip()) == (GET.strip(), PUT.strip())


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (GET, "%tile[63] is loaded, but nothing has written it"),
        (f"%old = rrexpr.atomic add, %c1, %tile[%i] : {LDS}", "nothing has written it"),
        (f"rrexpr.store %i, %tile[%c0] : {LDS}", "given another value"),
        (PUT + BARRIER + GET + f"rrexpr.store %v, %tile[%i] : {LDS}", "stored here and loaded by another"),
        (PUT + "%r = rrexpr.workgroup_reduce add, %i : ui32\n" + GET, "no barrier between"),
        (PUT + f"%old = rrexpr.atomic add, %c1, %tile[%c0] : {LDS}", "updated atomically here and stored"),
        (f"rrexpr.store %i, %tile[%c64] : {LDS}", "store of %tile[64] is out of bounds: '%tile' has 64 elements"),
        (
            "%wide = rrexpr.reinterpret %tile : !rrexpr.ptr<ui32, lds> to !rrexpr.ptr<ui64, lds>\n"
            "%v = rrexpr.load %wide[%c0] : !rrexpr.ptr<ui64, lds>, ui32",
            "needs 'align 8'",
        ),
    ],
)
def test_faults_in_lds(body, complaint):
    assert complaint in fault(body).message


def test_a_barrier_orders_global_memory_within_a_workgroup_only():
    body = f"rrexpr.store %n, %out[%n] : {GLOBAL}\n{{}}\n%k = rrexpr.xor %n, {{}} : ui32\n"
    body += f"%v = rrexpr.load %out[%k] : {GLOBAL}"
    evaluated(kernel(START + body.format("rrexpr.barrier", "%c63")), workgroups=2, out="zeros:128")
    assert "no barrier between" in fault(body.format("rrexpr.barrier lds_only", "%c63"), 2).message
    assert "of another workgroup" in fault(body.format("rrexpr.barrier", "%c64"), 2).message


@pytest.mark.parametrize("seed", range(40))
def test_two_visits_a_cell_find_every_race(seed):
    """Against a list of all visits. Each workgroup has 3 work-items, and accesses have several sizes."""
    rng, clock = random.Random(seed), Clock(3)
    visitors, history, epochs = Visitors(8, clock), [], [0, 0]
    clock.begin(range(2))
    for _ in range(12):
        arrived = [rng.random() < 0.4 for _ in epochs]
        clock.barrier(np.array(arrived))
        epochs = [epoch + passed for epoch, passed in zip(epochs, arrived)]
        size, items = rng.choice([1, 2, 4]), rng.sample(range(rng.choice([3, 3, 3, 3, 6])), rng.randint(1, 2))
        at = np.array([[rng.randrange(0, 8, size)] for _ in items]) + np.arange(size)
        visits = clock.visits(None, np.array(items))
        found = np.broadcast_to(visitors.unordered(at, visits), at.shape)
        new = [(byte, item, epochs[item // 3]) for item, row in zip(items, at.tolist()) for byte in row]
        for (byte, item, epoch), visit in zip(new, found.ravel()):
            rivals = {i for b, i, e in history if b == byte and i != item and (i // 3 != item // 3 or e == epoch)}
            assert clock.witness(int(visit), "").item in rivals if visit else not rivals
        visitors.record(at, visits)
        history += new


@pytest.mark.parametrize(("target", "lanes"), [("gfx942", 64), ("gfx1201", 32)])
def test_a_workgroup_reduction_adds_its_waves_in_order(target, lanes):
    body = """%p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
        %x = rrexpr.load %p[%i] : !rrexpr.ptr<f32>, ui32
        %sum = rrexpr.workgroup_reduce add, %x : f32
        rrexpr.store %sum, %p[%i] : !rrexpr.ptr<f32>, ui32"""
    given = np.random.default_rng(0).normal(size=256).astype(np.float32)
    waves = given.reshape(-1, lanes)
    while waves.shape[1] > 1:
        waves = waves[:, ::2] + waves[:, 1::2]
    assert (evaluated(kernel(body, 256), target, p=given)["p"] == functools.reduce(np.add, waves)).all()


def after_atomics(t, operations, cell, terms, places=None):
    """Each work-item applies the operations to a cell, and stores the last old value."""
    lines = [f'%{name} = rrexpr.command_arg "{name}" : !rrexpr.ptr<{t}>' for name in ("cell", "terms")]
    lines += ['%places = rrexpr.command_arg "places" : !rrexpr.ptr<ui32>', f"%k = rrexpr.load %places[%i] : {GLOBAL}"]
    lines += [f"%x = rrexpr.load %terms[%i] : !rrexpr.ptr<{t}>, ui32", f"%zero = rrexpr.constant 0 : {t}"]
    lines += [f"%old{n} = rrexpr.{text}, %x, %cell[%k] : !rrexpr.ptr<{t}>, ui32" for n, text in enumerate(operations)]
    lines += [f"rrexpr.store %old{len(operations) - 1}, %terms[%i] : !rrexpr.ptr<{t}>, ui32"]
    runner = Runner(kernel("\n".join(lines), len(terms)), "gfx942")
    return runner.evaluate(runner.prepare({"cell": cell, "terms": terms, "places": places or [0] * len(terms)}, 1))


def unchecked(buffer, values, dtype):
    return compare(buffer, np.array(values, dtype).view(np.uint8))


MEANINGS = {
    "add": np.add,
    "sub": np.subtract,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}


@pytest.mark.parametrize("combiner", MEANINGS)
def test_integer_atomics_leave_an_exact_value(combiner):
    rng = np.random.default_rng(0)
    cell, terms = (rng.integers(-(2**31), 2**31, count, np.int32) for count in (9, 40))
    places = [8, *rng.integers(0, 8, 39).tolist()]
    after, expected = after_atomics("si32", [f"atomic {combiner}"], cell, terms, places), cell.copy()
    MEANINGS[combiner].at(expected, places, terms)
    assert unchecked(after["cell"], expected, "i4") == 0
    alone = [places.count(place) == 1 for place in places]
    assert unchecked(after["terms"], np.where(alone, cell[places], 12345), "i4") == alone.count(False)


@pytest.mark.parametrize(("t", "dtype", "count"), [("vector<2xf16>", "f2", 2), ("f32", "f4", 1), ("f64", "f8", 1)])
def test_a_sum_of_floats_may_be_taken_in_any_order(t, dtype, count):
    terms = np.array([[20.1, 3], [-0.37, 0.1], [-19.3, -7], [0.51, 0.7], [0.77, 1]], dtype)[:, :count]
    cell = after_atomics(t, ["atomic add"], [1.0] * count, terms)["cell"]
    sums = {tuple(functools.reduce(np.add, order, terms.dtype.type(1))) for order in itertools.permutations(terms)}
    assert len(sums) > 1 and not any(unchecked(cell, total, dtype) for total in sums)
    with pytest.raises(Mismatch):
        unchecked(cell, 1 + terms[:-1].sum(axis=0), dtype)


def test_a_sum_of_small_integers_is_exact_and_a_subnormal_may_be_flushed():
    with pytest.raises(Mismatch):
        unchecked(after_atomics("f32", ["atomic add"], [1], [2, 3, 4])["cell"], [10.000001], "f4")
    tiny = after_atomics("f32", ["atomic add"], [0], [1e-40])["cell"]
    assert unchecked(tiny, [0], "f4") == unchecked(tiny, [1e-40], "f4") == 0


@pytest.mark.parametrize(
    ("operations", "terms", "places", "results", "is_checked"),
    [
        (["atomic swap"], [5, 5, 5], [0, 0, 0], [5, 0], True),
        (["atomic swap"], [5, 6, 5], [0, 0, 0], [6, 0], False),
        (["atomic add", "atomic xor"], [5, 6], [0, 0], [0, 0], False),
        (["atomic add", "atomic add", "atomic xor"], [5, 6], [0, 1], [15, 10], True),
        (["compare_and_swap %zero"], [5, 6], [0, 0], [6, 0], False),
        (["compare_and_swap %zero"], [5, 6], [0, 1], [5, 6], True),
        (["atomic add", "compare_and_swap %x"], [5, 6], [0, 1], [5, 6], True),
    ],
)
def test_where_the_order_matters_the_result_is_unchecked(operations, terms, places, results, is_checked):
    assert unchecked(after_atomics("ui32", operations, [0, 0], terms, places)["cell"], results, "u4") == (
        not is_checked
    )


def test_one_work_item_wins_a_compare_and_swap():
    after = after_atomics("ui32", ["compare_and_swap %zero"], [0], [0, 7, 8, 9])
    assert after["cell"].data.view("u4").tolist() == [7] and after["terms"].data.view("u4").tolist() == [0, 0, 7, 7]


def test_an_old_value_is_in_doubt_even_if_its_rival_comes_later():
    body = f"""%first = rrexpr.cmp eq, %i, %c0 : ui32
        %second = rrexpr.cmp eq, %i, %c1 : ui32
        %old = rrexpr.atomic add, %c1, %out[%c1] if %first : {GLOBAL}
        rrexpr.store %old, %out[%c0] if %first : {GLOBAL}
        %later = rrexpr.atomic add, %c1, %out[%c1] if %second : {GLOBAL}"""
    runner = Runner(kernel(START + body), "gfx942")
    assert unchecked(runner.evaluate(runner.prepare({"out": "zeros:2"}, 1))["out"], [1, 2], "u4") == 1
