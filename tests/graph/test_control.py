"""Loops and branches in the graph: lifting, placing, copying and writing back."""

import pytest

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import UI32
from rocroller_dialect.core.operators import Level
from rocroller_dialect.graph.control import For, If, While, all_effects
from rocroller_dialect.graph.expr import constant
from rocroller_dialect.graph.lift import kernels, lift_kernel
from rocroller_dialect.graph.nodes import Load, Store
from rocroller_dialect.graph.place import Placement
from rocroller_dialect.graph.rebuild import Rebuilder
from rocroller_dialect.graph.scopes import TOP
from rocroller_dialect.graph.write import write_kernel

KERNEL = """rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 100] : ui32
  %tile = rrexpr.alloc_lds count 64 align 16 : !rrexpr.ptr<ui32, lds>
  %t = rrexpr.workitem_id x : ui32
  %zero = rrexpr.constant 0 : ui32
  %four = rrexpr.constant 4 : ui32
  %eight = rrexpr.constant 8 : ui32
  %before = rrexpr.load %p[%t] nontemporal : !rrexpr.ptr<ui32>, ui32
  %outer_sum = rrexpr.wave_reduce add, %t : ui32
  rrexpr.store %outer_sum, %tile[%t] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.barrier lds_only
  %total = rrexpr.for %i = %zero to %eight step %four iter_args(%acc = %before) -> (ui32) : ui32 {
    %inside = rrexpr.load %p[%t] nontemporal : !rrexpr.ptr<ui32>, ui32
    %invariant = rrexpr.mul %t, %n : ui32
    %rare = rrexpr.xor %i, %invariant : ui32
    %inner_sum = rrexpr.wave_reduce add, %t : ui32
    %less = rrexpr.cmp lt, %inside, %inner_sum : ui32
    %next = scf.if %less -> (ui32) {
      %old = rrexpr.atomic add, %rare, %p[%t] : !rrexpr.ptr<ui32>, ui32
      scf.yield %old : ui32
    } else {
      scf.yield %acc : ui32
    }
    rrexpr.yield %next : ui32
  }
  %last = scf.while (%w = %total) : (ui32) -> ui32 {
    %half = rrexpr.lshr %w, %four : ui32, ui32
    %more = rrexpr.cmp gt, %half, %n : ui32
    scf.condition(%more) %half : ui32
  } do {
  ^bb0(%passed: ui32):
    %smaller = rrexpr.sub %passed, %four : ui32
    scf.yield %smaller : ui32
  }
  %all = rrexpr.workgroup_reduce max, %last : ui32
  rrexpr.store %all, %p[%t] : !rrexpr.ptr<ui32>, ui32
}"""


@pytest.fixture
def kernel():
    return next(kernels(rr.parse(KERNEL)))


def named(body):
    return {note.name: expr for expr, note in body.notes.items()}


def test_a_load_or_a_reduction_in_a_loop_is_not_the_one_before_it(kernel):
    values = named(lift_kernel(kernel))
    assert values["inside"] is not values["before"] and values["inner_sum"] is not values["outer_sum"]


def test_work_leaves_loops_and_enters_branches(kernel):
    body = lift_kernel(kernel)
    values, home = named(body), Placement(body).home
    [branch] = [effect for effect in all_effects(body.roots) if isinstance(effect, If)]
    assert home[values["invariant"]] is TOP
    assert home[values["rare"]] is branch.then.inner
    assert home[values["inner_sum"]] is branch.scope


def test_a_counter_has_the_range_of_its_bounds(kernel):
    i = named(lift_kernel(kernel))["i"]
    assert (i.low, i.high, i.facts.trailing_zeros, i.level) == (0, 4, 2, Level.UNIFORM)


@pytest.mark.parametrize("is_copied", [False, True])
def test_writing_back_keeps_every_operation(kernel, is_copied):
    names = sorted(op.name for op in kernel.walk())
    body = lift_kernel(kernel)
    if is_copied:
        Rebuilder(body).run()
    write_kernel(body, kernel)
    text = str(kernel)
    assert sorted(op.name for op in next(kernels(rr.parse(text))).walk()) == names
    write_kernel(lift_kernel(kernel), kernel)
    assert str(kernel) == text


def test_the_body_of_a_while_is_passed_what_it_needs_of_the_test(kernel):
    body = lift_kernel(kernel)
    values = named(body)
    body.map(lambda expr: values["half"] - values["w"] if expr is values["smaller"] else None)
    write_kernel(body, kernel)
    [loop] = [root for root in lift_kernel(next(kernels(rr.parse(str(kernel))))).roots if isinstance(root, While)]
    assert loop.result_count == 2 and loop.body.yields[0].args[1] is loop.carried[0]


def test_each_inlined_trip_has_its_own_loads_and_effects(kernel):
    class Unroller(Rebuilder):
        def visit_control(self, old, into):
            if not isinstance(old, For):
                return self.copy_control(old, into)
            values = self.images_of(old.inits)
            for trip in (0, 4):
                values = self.inline(old.body, [constant(trip, UI32), *values], into)
            return values

    body = lift_kernel(kernel)
    Unroller(body).run()
    order = [expr.op for expr in Placement(body).order[TOP] if isinstance(expr, Load | Store | If | For)]
    assert order == ["load", "store", "load", "if", "load", "if", "store"]
