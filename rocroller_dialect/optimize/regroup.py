"""Regroups sums and addresses so that each term is computed in the cheapest place.

Each sum that something reads is written as a linear form, in a few ways that differ in how many shared values
they open up. Every way is built, and the one that adds the fewest cycles is kept. Forms are bounded in size,
so the work is linear in the graph.
"""

from collections.abc import Iterator
from enum import IntEnum

from ..datatypes import UI32, UI64, Type
from ..graph.body import Body
from ..graph.expr import Expr, bare, constant, is_copy, with_range_of
from ..operators import Level
from ..targets import Target
from .costs import Costs
from .linear import MOST_TERMS, Algebra, Form, added, atom_form, build, part, span


class Reach(IntEnum):
    """Which operands a form opens up."""

    PRIVATE = 0
    """Those with no other use."""
    AVOIDABLE = 1
    """Also those that only sums use, and those with a single term."""
    ALL = 2


def regroup(body: Body, target: Target) -> None:
    _Regrouper(body, target).run()


def _is_linear(expr: Expr) -> bool:
    if expr.type not in (UI32, UI64) or expr.level <= Level.LAUNCH:
        return False
    match expr.op:
        case "add" | "sub" | "neg":
            return True
        case "mul":
            return min(arg.level for arg in expr.args) <= Level.LAUNCH
        case "shl":
            return expr.args[1].level <= Level.LAUNCH
        case "or":
            return not ~expr.args[0].facts.zeros & ~expr.args[1].facts.zeros & expr.type.mask
    return _is_extension(expr)


def _is_extension(expr: Expr) -> bool:
    return (
        expr.op == "convert" and expr.args[0].type.is_integer and (expr.args[0].type.bits, expr.type.bits) == (32, 64)
    )


def _is_variable(atom: Expr | None) -> bool:
    return atom is not None


def _is_per_lane(atom: Expr | None) -> bool:
    return atom is not None and atom.level is Level.LANE


class _Regrouper:
    def __init__(self, body: Body, target: Target) -> None:
        self._body, self._nodes, self._offsets = body, body.nodes(), target.global_offsets
        self._algebra, self._costs = Algebra(), Costs(target)
        self._images: dict[Expr, Expr] = {}
        self._forms: dict[Expr, list[Form]] = {}
        """For the bare image of each linear node, its form at each reach."""
        self._reaches: dict[Expr, Reach] = {}
        """The least reach that opens it up."""
        self._built: dict[tuple[Type, frozenset[object]], tuple[Expr, Form]] = {}
        """An earlier sum with these variable terms, and its launch-time rest."""
        self._uses: dict[Expr, int] = {}
        self._read: set[Expr] = set()
        """The values that something other than a sum or an access's address reads."""
        self._addresses: set[Expr] = set()
        self._fallible: set[Expr] = set()
        self._has_noalias = any(arg.attrs[3] for arg in body.kernel.signature.values()) if body.kernel else False
        for user in self._nodes:
            if user.op in ("div", "rem", "assume") or not self._fallible.isdisjoint(user.args):
                self._fallible.add(user)
            for position, arg in enumerate(() if is_copy(user) else map(bare, user.args)):
                self._uses[arg] = self._uses.get(arg, 0) + 1
                if (user.op, position) in (("load", 0), ("store", 1)):
                    self._addresses.add(arg)
                elif not _is_linear(user):
                    self._read.add(arg)

    def run(self) -> None:
        images, costs = self._images, self._costs
        # What must be computed comes first, so that the sums before it can count on it.
        for old in self._nodes:
            new = old.with_args([images[arg] for arg in old.args])
            if _is_linear(old):
                new = self._visit(old, new)
            elif not is_copy(old) and old.op not in ("load", "store"):
                costs.commit(new)
            elif old.op == "load":
                costs.shares[new] = 0
            images[old] = new
        self._body.replace(images)

    def _visit(self, old: Expr, new: Expr) -> Expr:
        forms = [self._form(new, reach) for reach in Reach]
        uses, is_read, is_address = self._uses.get(old, 1), old in self._read, old in self._addresses
        best = new
        if is_read or is_address or (uses > 1 and not _is_extension(old)):
            cost, best = self._cheapest(new, forms, is_address and not is_read)
            if is_read or is_address:
                self._costs.commit(best)
            elif bare(best) not in self._forms:
                self._costs.shares[bare(best)] = cost / uses
            best = with_range_of(best, new)
        if (
            bare(best) not in self._forms
            and bare(best).level > Level.LAUNCH
            and all(atom is not bare(best) for atom, _ in forms[0])
        ):
            is_single = len({atom for atom, _ in forms[Reach.AVOIDABLE] if atom}) <= 1
            is_private = uses == 1 and not is_read
            self._forms[bare(best)] = forms
            self._reaches[bare(best)] = Reach(0 if is_private else 1 if is_single or not is_read else 2)
        return best

    def _operand_form(self, operand: Expr, reach: Reach) -> Form:
        if operand.level <= Level.LAUNCH:
            return self._algebra.launch_form(operand)
        inner = bare(operand)
        return self._forms[inner][reach] if self._reaches.get(inner, 3) <= reach else atom_form(operand)

    def _form(self, expr: Expr, reach: Reach) -> Form:
        t, form = expr.type, None
        if _is_extension(expr):
            form = self._extension_form(expr.args[0], reach)
        elif expr.op == "neg":
            form = added({}, self._operand_form(expr.args[0], reach), t, -1)
        elif expr.op in ("add", "sub", "or"):
            a, b = (self._operand_form(arg, reach) for arg in expr.args)
            form = added(a, b, t, -1 if expr.op == "sub" else 1)
        else:
            value, factor = expr.args if expr.args[1].level <= Level.LAUNCH else expr.args[::-1]
            if expr.op == "shl":
                factor = constant(1, t) << factor
            form = self._algebra.scaled(self._operand_form(value, reach), factor)
        return atom_form(expr) if form is None or len(form) > MOST_TERMS else form

    def _extension_form(self, word: Expr, reach: Reach) -> Form | None:
        if self._reaches.get(bare(word), 3) > reach:
            return None
        form = self._forms[bare(word)][reach]
        variable, rest = part(form, _is_variable), part(form, lambda atom: atom is None)
        if reach is not Reach.AVOIDABLE or not rest:
            return self._algebra.widened(form, word)
        # The variable terms stay in a word, and only the launch-time rest moves out, to join a pointer.
        offset, inner = build(rest, UI32), build(variable, UI32)
        (least, most), (low, high) = (offset.facts.smin, offset.facts.smax), (word.low, word.high)
        if low - most < -(2**31) or high - least >= (2**31 if low - most < 0 else 2**32):
            return self._algebra.widened(added(atom_form(inner), rest, UI32), word)
        view = UI32.signed if low - most < 0 else UI32
        inner = inner.convert(view).assume(low - most, high - least).convert(UI64)
        moved = self._algebra.widened(rest, offset.convert(UI32.signed))
        return None if moved is None else added(atom_form(inner), moved, UI64)

    def _cheapest(self, original: Expr, forms: list[Form], is_address: bool) -> tuple[float, Expr]:
        def cost(expr: Expr) -> float:
            return self._costs.of_address(expr, self._offsets) if is_address else self._costs.of(expr)

        best: tuple[float, Expr, Form | None] = cost(original), original, None
        tried = {original}
        for reach, form in zip(Reach, forms):
            if reach and form == forms[reach - 1] and not is_address:
                continue
            for candidate in self._addresses_for(form, reach) if is_address else self._sums_for(form, original.type):
                if candidate not in tried or (candidate is original and best[2] is None):
                    tried.add(candidate)
                    if (price := cost(candidate)) < best[0] + (1e-6 if best[2] is None else -1e-6):
                        best = price, candidate, form
        price, chosen, chosen_form = best
        if chosen_form is not None:
            rest = part(chosen_form, lambda atom: atom is None)
            # A later sum that borrows this one must not become undefined through it.
            if self._is_infallible(rest):
                self._built.setdefault(self._key(chosen_form, original.type), (chosen, rest))
        return price, chosen

    def _is_infallible(self, rest: Form) -> bool:
        factors = [factor for _, monomial in rest for factor in monomial]
        return not any(leaf in self._fallible for factor in factors for leaf in (factor, *factor.args))

    def _key(self, form: Form, t: Type) -> tuple[Type, frozenset[object]]:
        return t, frozenset(part(form, _is_variable).items())

    def _sums_for(self, form: Form, t: Type) -> Iterator[Expr]:
        yield build(form, t)
        rest = part(form, lambda atom: atom is None)
        if rest:
            yield build(form, t, rest_last=True)
        if earlier := self._built.get(self._key(form, t)):
            difference = added(rest, earlier[1], t, -1)
            is_other_pointer = any(f.op == "reinterpret" for _, monomial in difference for f in monomial)
            if not (is_other_pointer and self._has_noalias):
                yield earlier[0] + build(difference, t) if difference else earlier[0]

    def _addresses_for(self, form: Form, reach: Reach) -> Iterator[Expr]:
        immediate = UI64.signed.wrap(form.get((None, ()), 0))
        if immediate not in self._offsets[:-16]:
            immediate = 0
        form = added(form, {(None, ()): immediate}, UI64, -1)
        for address in (*self._based(form, reach), *self._sums_for(form, UI64)):
            yield address + immediate if immediate else address

    def _based(self, form: Form, reach: Reach) -> Iterator[Expr]:
        """Addresses of a scalar base and a lane's 32-bit offset, where that offset is sure to fit."""
        per_lane, variable = part(form, _is_per_lane), part(form, _is_variable)
        for terms in (
            (per_lane, variable) if per_lane and len(per_lane) < len(variable) else (per_lane,) * bool(per_lane)
        ):
            low, high = span(terms, UI64)
            bias = {(None, ()): min(low, 0)}
            if high - min(low, 0) < 2**32:
                offset = self._algebra.narrowed(
                    added(terms, bias, UI64, -1), lambda word: self._operand_form(word, reach)
                )
                if offset is not None:
                    base = build(added(added(form, terms, UI64, -1), bias, UI64), UI64)
                    for word in self._sums_for(offset, UI32):
                        yield base + word.convert(UI64)
