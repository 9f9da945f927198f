"""Loops that a plausible mistake would miscompile. `rr.run` also checks every wait, hazard and barrier."""

import numpy as np
import pytest

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

pytestmark = pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
ITEMS = np.arange(128)


def kernel(t=rb.ui32):
    k = rb.Kernel("k", workgroup_size=128)
    k.workgroups(1)
    return k, k.arg("p", rb.pointer(t)), k.arg("q", rb.pointer(t)), k.arg("n", rb.ui32), k.workitem_id.x


def run(k, target, p, n, q="zeros:128"):
    return rr.run(k.module(), {"p": p, "q": q, "n": n}, target=target).buffers


def test_a_load_is_awaited_on_the_next_trip(target):
    k, p, q, n, item = kernel()
    at, left = k.var(item), k.var(n)
    with k.while_(lambda: left > 0):
        at.set(p[at])
        left -= 1
    q[item] = at
    assert (run(k, target, (ITEMS + 3) % 128, 5)["q"] == (ITEMS + 15) % 128).all()


def test_a_product_is_read_on_the_next_trip(target):
    product = rb.matrix_product((16, 16, 16), rb.f16, rb.f16, rb.f32, target)
    k, _, q, n, item = kernel(rb.f32)
    ones, total = rb.constant(1, product.operand_types[0]), k.var(0.0)
    sums, left = k.var(0, product.operand_types[2]), k.var(n)
    with k.while_(lambda: left > 0):
        total += sums[0]
        sums.set(rb.matrix_multiply(ones, ones, sums, product.shape))
        left -= 1
    q[item] = total
    assert set(run(k, target, "zeros:1", 4)["q"]) == {16 + 32 + 48}


def test_all_lanes_go_on_after_a_divergent_loop_each_with_its_own_count(target):
    k, p, q, _, item = kernel()
    count, limit = k.var(0, rb.ui32), p[item]
    with k.while_(lambda: count < limit):
        count += 3
    q[item] = count * count
    assert (run(k, target, ITEMS % 10, 0)["q"] == (-(-(ITEMS % 10) // 3) * 3) ** 2).all()


def test_the_barrier_at_the_end_of_a_trip_guards_the_next(target):
    k, _, q, n, item = kernel()
    ring, value = k.lds(rb.ui32, (128,)), k.var(item)
    for _ in k.range(n):
        ring[item] = value
        k.barrier()
        value.set(ring[(item + 65) % 128])
        k.barrier()
    q[item] = value
    assert (run(k, target, "zeros:1", 3)["q"] == (ITEMS + 3 * 65) % 128).all()


def test_a_trip_loads_what_the_one_before_stored(target):
    k, p, _, n, item = kernel()
    for trip in k.range(n):
        p[(trip + 1) * 128 + item] = p[trip * 128 + item] + trip
    after = run(k, target, np.zeros((12, 128)), 11)["p"]
    assert (after[1:] == np.cumsum(np.arange(11))[:, None]).all()


def test_a_place_is_read_again_if_another_pointer_may_write_it(target):
    k, p, q, n, item = kernel()
    for trip in k.range(n):
        q[trip % 2 * 128 + item] = p[item] + 1
    assert (run(k, target, np.zeros((2, 128)), 5, q="same:p")["p"] == [[3], [3]]).all()


@pytest.mark.parametrize("t", [rb.vector(2, rb.f32), rb.vector(3, rb.si16), rb.vector(8, rb.f16)], ids=str)
def test_a_workgroup_reduces_a_vector_on_each_trip(target, t):
    k, p, q, n, item = kernel(t)
    total = k.var(0, t)
    for trip in k.range(n):
        total += k.workgroup_reduce("max", p[trip * 128 + item])
    q[item] = total
    values = np.arange(2 * 128 * t.count).reshape(2, 128, t.count) % 501
    assert (run(k, target, values, 2)["q"].reshape(128, -1) == values.max(1).sum(0)).all()


def test_a_remainder_of_a_counter_that_unrolling_makes_constant(target):
    k, p, q, n, item = kernel()
    last = k.var(0, rb.ui32)
    for trip in k.range(0, rb.minimum(n, 128), 64):
        last.set(p[item + trip % 3])
    q[item] = last
    assert (run(k, target, np.arange(130), 100)["q"] == ITEMS + 1).all()


def test_to_scalar_of_an_argument_in_a_loop(target):
    k, p, q, n, item = kernel()
    total = k.var(0, rb.ui32)
    for _ in k.range(p[0]):
        total += rb.to_scalar(n) * rb.to_scalar(n * 0 + 3)
    q[item] = total
    assert set(run(k, target, [5], 7)["q"]) == {5 * 7 * 3}


def test_a_counter_leaves_a_divergent_loop_with_each_lanes_own_value(target):
    k, p, q, n, item = kernel()
    last = k.var(0, rb.ui32)
    for trip in k.range(p[item]):
        last.set(trip * n)
    q[item] = p[last % 128] + last * last
    counts = ITEMS % 10
    lasts = np.maximum(counts - 1, 0) * 7
    assert (run(k, target, counts, 7)["q"] == counts[lasts % 128] + lasts**2).all()


@pytest.mark.parametrize("n", [0, 9])
def test_a_uniform_condition_that_guards_much_work_is_a_branch(target, n):
    k, p, q, count, item = kernel()
    kept = k.var(p[item])
    with k.when(count > 3):
        loaded = value = q.load(item, when=item < 100, otherwise=7)
        for step in range(20):
            value = value * 3 ^ step
        q[item] = value
        kept.set(value + 1)
    p[item] = kept + loaded
    assert "s_cbranch_scc" in rr.compile(k.module(), target).assembly

    loaded = value = np.where((ITEMS < 100) & (n > 3), ITEMS, 7).astype(np.uint32)
    for step in range(20):
        value = value * 3 ^ step
    found = run(k, target, 2 * ITEMS, n, q=ITEMS)
    assert (found["q"] == (value if n else ITEMS)).all()
    assert (found["p"] == (value + 1 if n else 2 * ITEMS) + loaded).all()
