"""Lanes that add one number to one place share an atomic, and each still gets a slot of its own."""

import numpy as np
import pytest

import rocroller_dialect as rr
from rocroller_dialect import builder as rb
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.targets import TARGETS

SIZE, TRIPS = 100, 3
KEYS = np.random.default_rng(0).integers(0, 4, SIZE * TRIPS, np.uint32)
KEYS[:64] = 0  # One wave has no taker on its first trip.


def take_slots(form, update, space):
    k = rb.Kernel("k", workgroup_size=SIZE)
    keys, slots, counter = (k.arg(name, rb.pointer(rb.ui32)) for name in ("keys", "slots", "counter"))
    step, item = k.arg("step", rb.ui32), k.workitem_id.x
    place = k.lds(rb.ui32, (1,)).pointer if space == "lds" else counter
    if space == "lds":
        place.store(0, counter[0], when=item == 0)
        k.barrier()
    for i in k.range(item, k.arg("count", rb.ui32), SIZE):
        if form == "branch":
            with k.if_(keys[i] > 1):
                slots[i] = place.atomic(update, 0, step)
        else:
            slots[i] = place.atomic(update, 0, step, when=keys[i] > 1)
    if space == "lds":
        k.barrier()
        counter.store(0, place[0], when=item == 0)
    return k.module()


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("form", "update", "space"), [("branch", "add", "global"), ("condition", "sub", "lds")])
def test_each_taker_gets_another_slot(target, form, update, space):
    """The evaluator allows any old values, so this runs the simulator alone."""
    compiled, memory, count = rr.compile(take_slots(form, update, space), target), Memory(), len(KEYS) - 7
    slots, counter = np.zeros(len(KEYS), np.uint32), np.array([5000], np.uint32)
    arrays = {"keys": KEYS, "slots": slots, "counter": counter}
    args = {name: memory.add(name, array.view(np.uint8)) for name, array in arrays.items()}
    kernarg = compiled.kernels["k"].pack(args | {"step": 3, "count": count})
    simulate(read_assembly(compiled.assembly), "k", [1], kernarg, memory)

    takes, step = (KEYS > 1) & (np.arange(len(KEYS)) < count), 3 if update == "add" else -3
    assert "s_bcnt1" in compiled.assembly
    assert sorted(slots[takes]) == sorted(5000 + step * np.arange(takes.sum()))
    assert not slots[~takes].any() and counter[0] == 5000 + step * takes.sum()


def test_a_lane_that_is_singled_out_needs_no_count():
    k = rb.Kernel("k", workgroup_size=256)
    k.arg("counter", rb.pointer(rb.ui32)).atomic("add", 0, 1, when=k.workitem_id.x % 64 == 0)
    assert "s_bcnt1" not in rr.compile(k.module(), "gfx942").assembly
