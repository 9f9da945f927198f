"""Regroups sums and addresses so that each term is computed in the cheapest place.

Each sum that something reads is written as a linear form, in a few ways that differ in how many shared values
they open up. Every way is built, and the one that adds the fewest cycles is kept. Forms are bounded in size,
so the work is linear in the graph.
"""

from collections.abc import Iterator

from ....core.datatypes import UI32, UI64, Type
from ....core.operators import Level
from ....core.targets import Target
from ....graph.body import Body
from ....graph.expr import Expr, bare, is_copy, with_range_of
from .costs import Costs
from .expansion import Forms, Reach, is_extension, is_linear
from .linear_form import Form, added, build, launch_part, span, truncated, variable_part

_TIE = 1e-6


def regroup(body: Body, target: Target) -> None:
    _Regrouper(body, target).run()


class _Regrouper:
    def __init__(self, body: Body, target: Target) -> None:
        self._body, self._nodes, self._offsets = body, body.nodes(), target.global_offsets
        self._forms, self._costs = Forms(), Costs(target)
        self._earlier: dict[tuple[Type, frozenset[object]], tuple[Expr, Form]] = {}
        """A sum that is computed and has these variable terms, and its launch-time rest."""
        self._uses: dict[Expr, int] = {}
        self._read: set[Expr] = set()
        """The values that something reads, other than a sum or as an address."""
        self._extended: set[Expr] = set()
        self._addresses: set[Expr] = set()
        self._partial: set[Expr] = set()
        """The sums that may be undefined though all the atoms of their forms are defined."""
        self._has_noalias = any(arg.attrs[3] for arg in body.kernel.signature.values()) if body.kernel else False
        for user in self._nodes:
            self._note_uses(user)

    def _note_uses(self, user: Expr) -> None:
        is_sum = is_linear(user)
        is_within = is_sum or (is_copy(user) and is_linear(bare(user)))
        if is_within and (
            user.op in ("remainder", "assume")
            or any(arg in self._partial or (arg.level <= Level.LAUNCH and not arg.is_total) for arg in user.args)
        ):
            self._partial.add(user)
        for position, arg in enumerate(() if is_copy(user) else map(bare, user.args)):
            self._uses[arg] = self._uses.get(arg, 0) + 1
            if (user.op, position) in (("load", 0), ("store", 1)):
                self._addresses.add(arg)
            elif not is_sum:
                self._read.add(arg)
            elif is_extension(user):
                self._extended.add(arg)

    def run(self) -> None:
        images: dict[Expr, Expr] = {}
        for old in self._nodes:
            new = old.with_args([images[arg] for arg in old.args])
            if is_linear(old) and (is_linear(new) or new.op == "remainder"):
                new = self._visit(old, new)
            elif old.op == "remainder":
                new = _spelled_out(new)
            elif not is_copy(old) and old.level > Level.LAUNCH:
                self._costs.commit(new)
            images[old] = new
        self._body.replace(images)

    def _visit(self, old: Expr, new: Expr) -> Expr:
        forms = [self._forms.of(new, reach) for reach in Reach]
        uses, is_read, is_address = self._uses.get(old, 1), old in self._read, old in self._addresses
        best = _spelled_out(new)
        if is_read or is_address or old in self._extended or (uses > 1 and not is_extension(old)):
            cost, best, form = self._cheapest(best, forms, is_address and not is_read)
            if is_read or is_address:
                self._costs.commit(best)
                # A later sum that borrows this one must not become undefined through it.
                for borrowed in forms if old not in self._partial else [form] if form else []:
                    if all(factor.is_total for _, monomial in launch_part(borrowed) for factor in monomial):
                        self._earlier.setdefault(_key(borrowed, new.type), (best, launch_part(borrowed)))
            elif best not in self._forms:
                self._costs.shares[bare(best)] = cost / uses
            best = with_range_of(best, new)
        is_single = len({atom for atom, _ in forms[Reach.AVOIDABLE] if atom}) <= 1
        reach = Reach(0 if uses == 1 and not is_read else 1 if is_single or not is_read else 2)
        self._forms.remember(best, reach, new, forms)
        return best

    def _cheapest(self, original: Expr, forms: list[Form], is_address: bool) -> tuple[float, Expr, Form | None]:
        """The cost of the cheapest way, that way, and the form that it was built from, if any."""

        def cost(expr: Expr) -> float:
            return self._costs.of_address(expr, self._offsets) if is_address else self._costs.of(expr)

        best: tuple[float, Expr, Form | None] = cost(original) + _TIE * 2, original, None
        tried: set[Expr] = set()
        for reach, form in zip(Reach, forms):
            if reach and form == forms[reach - 1] and not (is_address and self._opens_more(form, reach)):
                continue
            for candidate in self._addresses_for(form, reach) if is_address else self._sums_for(form, original.type):
                if candidate not in tried:
                    tried.add(candidate)
                    if (price := cost(candidate)) < best[0] - _TIE:
                        best = price, candidate, form
        return best

    def _opens_more(self, form: Form, reach: Reach) -> bool:
        """Whether the 32-bit offset of an address could differ from that at the reach before."""
        words = [truncated(atom) for atom, _ in form if atom]
        return any(self._forms.of_operand(w, reach) != self._forms.of_operand(w, Reach(reach - 1)) for w in words)

    def _sums_for(self, form: Form, t: Type) -> Iterator[Expr]:
        rest = launch_part(form)
        if earlier := self._earlier.get(_key(form, t)):
            difference = added(rest, earlier[1], t, -1)
            # An address that starts from another pointer would lose its `noalias`.
            if not (self._has_noalias and any(f.op == "reinterpret" for _, monomial in difference for f in monomial)):
                yield earlier[0] + build(difference, t) if difference else earlier[0]
        if rest and len(form) - len(rest) > 1:
            yield build(form, t, rest_last=True)
        yield build(form, t)

    def _addresses_for(self, form: Form, reach: Reach) -> Iterator[Expr]:
        immediate = UI64.signed.wrap(form.get((None, ()), 0))
        if immediate not in self._offsets[:-16]:
            immediate = 0
        form = added(form, {(None, ()): immediate}, UI64, -1)
        for address in (*self._based(form, reach), *self._sums_for(form, UI64)):
            yield address + immediate if immediate else address

    def _based(self, form: Form, reach: Reach) -> Iterator[Expr]:
        """Addresses of a scalar base and a 32-bit offset, where that offset is sure to fit."""
        variable = variable_part(form)
        per_lane = {key: factor for key, factor in form.items() if key[0] and key[0].level is Level.LANE}
        for terms in (per_lane, variable) if len(per_lane) < len(variable) else (variable,):
            low, high = span(terms, UI64)
            if not terms or high - min(low, 0) >= 2**32:
                continue
            terms = added(terms, {(None, ()): min(low, 0)}, UI64, -1)
            offset = self._forms.algebra.narrowed(terms, lambda word: self._forms.of_operand(word, reach))
            if offset is not None:
                base = build(added(form, terms, UI64, -1), UI64)
                for word in self._sums_for(offset, UI32):
                    yield base + word.convert(UI64)


def _key(form: Form, t: Type) -> tuple[Type, frozenset[object]]:
    return t, frozenset(variable_part(form).items())


def _spelled_out(expr: Expr) -> Expr:
    if expr.op != "remainder":
        return expr
    dividend, divisor, quotient = expr.args
    return with_range_of(dividend - quotient * divisor, expr)
