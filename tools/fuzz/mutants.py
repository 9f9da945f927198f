"""Fuzzes `rr-equiv`: a mutant that the evaluator tells from its kernel must not be proved equal to it.

Only the solver is asked. The tests that `rr-equiv` runs first would find most differences, and so hide a wrong proof.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rocroller_dialect.checks.prove.equivalence.launches import Outcome, repeat
from rocroller_dialect.checks.prove.equivalence.reader import read_program
from rocroller_dialect.checks.prove.equivalence.verdict import Judge
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.core.datatypes import Kind
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.operators import FIELDS, OPERATORS, Effect
from rocroller_dialect.ops import OPERATIONS, CommandArgOp, ConstantOp, ExpressionOp, KernelOp
from rocroller_dialect.ops.parsing import verify
from rocroller_dialect.ops.types import from_xdsl

from .case import Case
from .outcome import prepare
from .shrink import Edit, edited

_MUTANTS = 12
_EFFORT = 0.05
_TRIPS = 2000


def check_mutants(case: Case) -> int:
    """Gives the number of mutants that the evaluator told from the kernel."""
    runner = Runner(case.module(), case.target, max_trips=_TRIPS)
    launch = prepare(runner, case, case.launches[0])
    outcome = Outcome(launch, runner.evaluate(launch), runner.target, _TRIPS // 20)
    before, told_apart = read_program("kernel", runner.op), 0
    for mutant in mutants(replace(case, op=runner.op), Random(case.op.sym_name)):
        if difference := _difference(outcome, mutant):
            told_apart += 1
            judge = Judge(before, read_program("mutant", mutant.op))
            judge.prove(_EFFORT)
            if judge.verdict():
                raise Error(f"rr-equiv says equal, but {difference}\n{mutant.op}")
    return told_apart


def _difference(outcome: Outcome, mutant: Case) -> str:
    try:
        prepare(Runner(mutant.module(), mutant.target), mutant, mutant.launches[0])
    except Error as error:
        return f"the mutant refuses the launch: {error.message}"
    found = repeat(outcome, mutant.op).difference
    return found.text if found else ""


def mutants(case: Case, rng: Random) -> Iterator[Case]:
    """Each kind of change is as likely as the others, however many places it has."""
    ops = list(enumerate(case.op.walk()))
    kinds = [[(position, edit) for position, op in ops for edit in edits_of(op, rng)] for edits_of in _KINDS]
    for _ in range(_MUTANTS):
        mutant = edited(case, *rng.choice(rng.choice([kind for kind in kinds if kind])))
        try:
            verify(mutant.module())
        except Error:
            continue
        yield mutant


def _remade(name: str, attrs: Sequence[object], op: Operation) -> None:
    assert isinstance(op, ExpressionOp)
    Rewriter.replace_op(op, OPERATIONS[name].of(op.operands, op.type, attrs))


def _other_operator(op: Operation, rng: Random) -> Iterator[Edit]:
    if isinstance(op, ExpressionOp) and op.operands:
        alike = [name for name, row in OPERATORS.items() if row.form == op.OPERATOR.form and row is not op.OPERATOR]
        yield from (partial(_remade, name, op.attrs) for name in rng.sample(alike, min(2, len(alike))))


def _other_attribute(op: Operation, rng: Random) -> Iterator[Edit]:
    if isinstance(op, ConstantOp):
        yield partial(_remade, "constant", [op.type.wrap(op.attrs[0] + rng.choice((-1, 1)))])
    elif isinstance(op, ExpressionOp) and not isinstance(op, CommandArgOp):
        for index, (name, old) in enumerate(zip(op.FORM.fields, op.attrs)):
            others = {"word": FIELDS[name].choices, "flag": (False, True)}.get(FIELDS[name].kind, ())
            if FIELDS[name].kind == "number":
                others = (old + 1, old // 2)
            for new in (other for other in others if other != old):
                yield partial(_remade, op.OPERATOR.name, (*op.attrs[:index], new, *op.attrs[index + 1 :]))


def _stronger_promise(op: Operation, rng: Random) -> Iterator[Edit]:
    if isinstance(op, KernelOp):
        yield _one_workgroup
    if isinstance(op, CommandArgOp):
        name, bounds, step, noalias = op.attrs
        yield partial(_remade, "command_arg", (name, bounds, step, True))
        if op.type.is_integer:
            low, high = bounds or (op.type.min, op.type.max)
            yield partial(_remade, "command_arg", (name, (low, min(high, low + rng.getrandbits(8))), step, noalias))
            yield partial(_remade, "command_arg", (name, bounds, 2 * step, noalias))


def _one_workgroup(op: Operation) -> None:
    assert isinstance(op, KernelOp)
    op.properties.update(KernelOp.of(op.sym_name, op.workgroup_size, (1, 1, 1)).properties)


def _promise_of_a_value(op: Operation, rng: Random) -> Iterator[Edit]:
    for index, operand in enumerate(op.operands):
        if t := from_xdsl(operand.type):
            yield partial(_wrap_operand, index, "to_scalar", ())
            if t.kind in Kind.INT:
                yield partial(_wrap_operand, index, "assume", [(0, rng.getrandbits(6))])


def _wrap_operand(index: int, name: str, attrs: Sequence[object], op: Operation) -> None:
    t = from_xdsl(op.operands[index].type)
    assert t is not None
    wrapper = OPERATIONS[name].of([op.operands[index]], t, attrs)
    Rewriter.insert_op(wrapper, InsertPoint.before(op))
    op.operands[index] = wrapper.result


def _other_operand(op: Operation, rng: Random) -> Iterator[Edit]:
    for index, operand in enumerate(op.operands):
        if count := len(_values_like(operand, op)):
            yield partial(_replace_operand, index, rng.randrange(count))


def _values_like(value: SSAValue, user: Operation) -> list[SSAValue]:
    """The others of its type that are defined before `user` in its block."""
    assert user.parent is not None
    found: list[SSAValue] = list(user.parent.args)
    for op in user.parent.ops:
        if op is user:
            break
        found += op.results
    return [other for other in found if other.type == value.type and other is not value]


def _replace_operand(index: int, choice: int, op: Operation) -> None:
    op.operands[index] = _values_like(op.operands[index], op)[choice]


def _is_ordered(op: Operation) -> bool:
    if isinstance(op, ExpressionOp):
        return op.OPERATOR.convergent or bool(op.OPERATOR.effects & Effect.MEMORY)
    return bool(op.regions) and not isinstance(op, KernelOp)


def _other_order(op: Operation, rng: Random) -> Iterator[Edit]:
    if _is_ordered(op):
        yield _move_up
        if not op.results:
            yield Rewriter.erase_op
        if isinstance(op, ExpressionOp) and len(op.operands) > op.FORM.required:
            yield _drop_last_operand


def _move_up(op: Operation) -> None:
    """Before the last effect, or out of its region. Where an operand is then missing, the mutant does not verify."""
    earlier = op.prev_op
    while earlier is not None and not _is_ordered(earlier):
        earlier = earlier.prev_op
    place = earlier or op.parent_op()
    if place is not None and not isinstance(place, KernelOp):
        op.detach()
        Rewriter.insert_op(op, InsertPoint.before(place))


def _drop_last_operand(op: Operation) -> None:
    op.operands = op.operands[:-1]


_KINDS: Sequence[Callable[[Operation, Random], Iterator[Edit]]] = (
    _other_operator,
    _other_attribute,
    _other_operand,
    _other_order,
    _stronger_promise,
    _promise_of_a_value,
)
