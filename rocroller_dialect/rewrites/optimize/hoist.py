"""Moves what is known at launch to the host, as kernel arguments.

In `i * (cols * 4) + (p + first * 4)`, the two brackets become arguments, and `cols`, `p` and `first` never reach the
GPU. Each largest expression that the host can compute is taken, until the arguments would crowd the SGPRs.
"""

from collections.abc import Container, Iterator

from ...core.datatypes import F32, F64, I1, SI32, UI32, UI64, Type, integer
from ...core.operators import OPERATORS, Level
from ...core.semantics.primitives import on_primitives
from ...core.targets import Target
from ...graph.body import Body
from ...graph.control import If
from ...graph.expr import Expr, bare, constant, is_copy, postorder, select
from ...graph.nodes import Access, CommandArg
from .argument_names import descriptive_name

WORD_BUDGET = 64
"""Beyond this many words of arguments, SGPRs run short, so only the costliest expressions are hoisted."""

_ALWAYS_WORTH_IT = OPERATORS["div"].complexity
_MOST_WORK = 10**6
"""Work is summed over a tree, which can be exponential in the graph."""

_HOST_ONLY = ("magic_multiple", "magic_shifts", "magic_shift_and_sign")
# Python, C and the GPU agree on every bit of these.
_PORTABLE_FLOAT_OPS = ("add", "sub", "mul", "div", "neg", "abs", "cmp", "convert")
_LEAVES = ("command_arg", "kernel_arg")


def _is_portable(expr: Expr) -> bool:
    types = [arg.type for arg in expr.args]
    if types and on_primitives(expr.op, expr.type, types):
        return max(t.bits for t in (expr.type, *types)) <= 64
    is_plain = all(t.is_integer or t in (F32, F64) for t in (expr.type, *types))
    return not types or (expr.op in _PORTABLE_FLOAT_OPS and is_plain)


def _host_values(nodes: list[Expr]) -> dict[Expr, int]:
    """The nodes that the host can compute, each with a measure of the work in it."""
    work: dict[Expr, int] = {}
    for expr in nodes:
        if expr.level > Level.LAUNCH:
            continue
        if expr.op in _HOST_ONLY:
            own = _ALWAYS_WORTH_IT
        elif all(arg in work for arg in expr.args) and _is_portable(expr):
            own = OPERATORS[expr.op].complexity * expr.type.words
        else:
            continue
        work[expr] = min(own + sum(work.get(arg, 0) for arg in expr.args), _MOST_WORK)
    return work


def pass_arguments(body: Body, only_used: bool = False) -> None:
    """Makes each command argument a kernel argument, and hoists only what the GPU cannot compute."""
    assert body.kernel is not None
    nodes = body.nodes()
    used = set(nodes)
    wanted = [arg for arg in body.kernel.signature.values() if arg in used or not only_used]
    wanted += [expr for expr in nodes if expr.op in _HOST_ONLY and expr.level <= Level.LAUNCH]
    _replace(body, {expr: expr for expr in wanted})


def hoist(body: Body, target: Target) -> None:
    nodes = body.nodes()
    work = _host_values(nodes)
    for expr in _immediate_offsets(nodes, target):
        work.pop(expr, None)
    users = _users_on_the_gpu(nodes, work)
    packed = {expr: _packed_form(expr, users[expr], target) for expr in users}
    seldom = _only_in_general_version(body, work)
    for is_seldom in (False, True):
        own = {expr: value for expr, value in packed.items() if (expr in seldom) == is_seldom}
        for expr in _past_budget(own, work, users):
            del packed[expr]
    # What went back to the GPU reads its command arguments there.
    packed |= {expr: expr for expr in postorder(body.roots, packed) if expr.op == "command_arg"}
    seldom = _only_in_general_version(body, packed)
    # The widest come first, so that no padding is needed.
    order = sorted((expr for expr in nodes if expr in packed), key=lambda e: (e in seldom, -packed[e].type.words))
    _replace(body, {expr: packed[expr] for expr in order})


def _immediate_offsets(nodes: list[Expr], target: Target) -> Iterator[Expr]:
    """The ends of the addresses that add a small constant. An access adds that for nothing, and may then merge."""
    for access in nodes:
        if isinstance(access, Access) and access.pointer.level <= Level.LAUNCH:
            total = bare(access.pointer)
            if total.op == "add" and (total.args[1].value or -1) in range(target.global_offsets.stop // 2):
                yield from postorder([access.pointer], edges=lambda expr: expr.args if is_copy(expr) else ())


def _only_in_general_version(body: Body, on_host: Container[Expr]) -> set[Expr]:
    """The values of the host that the fast version does not read. They have a budget and loads of their own."""
    branch = body.roots[-1] if body.has_versions else None
    if not isinstance(branch, If):
        return set()

    def read_by(roots: list[Expr]) -> set[Expr]:
        return set(postorder(roots, edges=lambda expr: () if expr in on_host else expr.args))

    return read_by([branch.otherwise]) - read_by([*body.roots[:-1], branch.condition, branch.then])


def _users_on_the_gpu(nodes: list[Expr], on_host: Container[Expr]) -> dict[Expr, list[Expr]]:
    """The users of each value of the host that the GPU reads. Constants need no argument."""
    users: dict[Expr, list[Expr]] = {}
    for user in nodes:
        if user not in on_host:
            for arg in user.args:
                if arg in on_host and arg.value is None:
                    users.setdefault(arg, []).append(user)
    return users


def _past_budget(packed: dict[Expr, Expr], work: dict[Expr, int], users: dict[Expr, list[Expr]]) -> Iterator[Expr]:
    """What stays on the GPU: that with the least work for each word. What a loop reads counts for more."""

    def worth(expr: Expr) -> float:
        depth = max(user.scope.loop_depth for user in users[expr])
        return work[expr] * (1 + depth) / packed[expr].type.words

    room, counted = WORD_BUDGET, set[Expr]()
    for expr in sorted(packed, key=worth, reverse=True):
        value = packed[expr]
        if value not in counted:
            room -= value.type.words
            counted.add(value)
        if room < 0 and work[expr] < _ALWAYS_WORTH_IT and value.op not in _LEAVES:
            yield expr


def _packed_form(expr: Expr, users: list[Expr], target: Target) -> Expr:
    """What the host computes in place of `expr`."""
    if expr.type is I1:
        only_branches = all(isinstance(user, If) for user in users)
        mask = integer(32 if only_branches else target.wave_size, signed=False)
        return select(expr, constant(-1, mask), 0)
    if expr.type is UI64 and all(user.op == "mul" for user in users):
        for word in (UI32, SI32):
            if word.min <= expr.facts.smin and expr.facts.smax <= word.max:
                is_extension = expr.op == "convert" and expr.args[0].type is word
                return expr.args[0] if is_extension else expr.convert(word)
    source = bare(expr)
    return source if source.op in _LEAVES and source.facts == expr.facts else expr


def _unpacked(argument: Expr, t: Type) -> Expr:
    if t is I1 and argument.type is not I1:
        return argument.compare("ne", 0)
    return argument.convert(t) if t.is_integer and argument.type.is_integer else argument.reinterpret(t)


def _add_argument(value: Expr, expr: Expr, body: Body) -> Expr:
    """The kernel argument that holds `value`, which the host packs for `expr`."""
    assert body.kernel is not None
    if isinstance(value, CommandArg):
        return body.kernel.add_argument(value, value.name)
    note = body.notes.get(expr)
    return body.kernel.add_argument(value, (note and note.name) or descriptive_name(expr), is_numbered=False)


def _replace(body: Body, packed: dict[Expr, Expr]) -> None:
    """Makes each value of `packed` a kernel argument, in order, and reads its key from that."""
    kernel = body.kernel
    assert kernel is not None
    arguments = {}
    for expr, value in packed.items():
        argument = value if value.op == "kernel_arg" else _add_argument(value, expr, body)
        arguments[expr] = _unpacked(argument, expr.type)
    kernel.notes |= {expr: body.notes[expr] for expr in body.declared if expr in body.notes}
    body.map_from(lambda old, _: arguments.get(old))
