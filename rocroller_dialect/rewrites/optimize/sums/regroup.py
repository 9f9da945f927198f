"""Regroups sums and addresses so that each term is computed in the cheapest place.

The address `p + ((group * 256 + item) * stride + first) * 4` takes four vector instructions as it is written, and
more for 64 bits. As a linear form it is `1024*stride*group + 4*stride*item + 4*first + p`, which can be built as

    (group * (1024 * stride) + (4 * first + p))  +  item * (4 * stride)

The host computes the brackets, the scalar unit the base, and one vector instruction the offset.

Each sum has a few forms, which differ in how many shared values they open up (`expansion.py`). Each form is built
in a few ways, and the way that adds the fewest cycles to what is there already is kept (`costs.py`). Forms are
bounded in size, so the work is linear in the graph. Their atoms are nodes of the source graph, which become their
images only when a way is built.
"""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ....core.datatypes import UI32, UI64, Type
from ....core.operators import Level
from ....core.targets import Target
from ....graph.aliases import pointers_apart
from ....graph.body import Body
from ....graph.expr import Expr, bare, is_copy, postorder, with_range_of
from ..quotients import spelled_out
from .building import build
from .costs import Costs
from .expansion import Expansions, Reach
from .lending import Lender
from .linear_form import (
    LinearForm,
    atoms,
    constant_form,
    constant_term,
    launch_factors,
    launch_part,
    span,
    subtracted,
    terms_where,
    variable_part,
    with_atoms,
)
from .linear_nodes import Uses, is_allocation, is_linear
from .widths import is_extension, truncated

_TIE = 1e-6
"""A way must save this much to displace an earlier one."""
_HANDICAP = 2 * _TIE
"""So the source's own way loses ties."""
_WIDEST_ACCESS = 16
"""In bytes. An immediate leaves room for it, so that neighbours can merge."""


class _Way(NamedTuple):
    """One way to compute a sum."""

    cost: float
    value: Expr
    form: LinearForm | None
    """What it was built from, unless it is the source's own way."""


def regroup(body: Body, target: Target) -> None:
    # Unrolling may have left a remainder that is known at launch. A form would take it as a factor, as it is.
    body.map(lambda expr: spelled_out(expr) if expr.level <= Level.LAUNCH else None)
    body.map_from(_Regrouper(body, target).visit)


class _Regrouper:
    def __init__(self, body: Body, target: Target) -> None:
        nodes = body.nodes()
        self._uses = Uses(nodes)
        self._expansions = Expansions(nodes, self._uses)
        self._costs, self._lender = Costs(target), Lender()
        self._images: dict[Expr, Expr] = {}
        self._built: set[Expr] = set()
        """The images of the sums so far, whose cost is settled."""
        self._has_noalias = bool(pointers_apart(body))

    def visit(self, old: Expr, new: Expr) -> Expr:
        new = spelled_out(new)
        if is_linear(old):
            new = self._regrouped(old, new)
            self._built.add(bare(new))
        elif not is_copy(old) and old.level > Level.LAUNCH:
            self._costs.commit(new)
        self._images[old] = new
        return new

    def _regrouped(self, old: Expr, new: Expr) -> Expr:
        """The image of the sum `old`. `new` is the source's own way, on the images of its operands.

        A sum that only other sums use is left as it is, since they will take it apart. Later sums are costed with what
        this one leaves behind: free if it must be computed anyway, and else at a share of its cost.
        """
        uses = self._uses
        is_needed = old in uses.read or old in uses.addresses
        may_be_needed = old in uses.extended or (uses.count(old) > 1 and not is_extension(old))
        if not is_needed and not may_be_needed:
            return new
        best = self._cheapest(old, new)
        if old in uses.read:
            self._costs.commit(best.value)
        if is_needed:
            self._offer_to_later_sums(old, best)
        elif bare(best.value) not in self._built:
            self._costs.share(best.value, best.cost / uses.count(old))
        return with_range_of(best.value, new)

    def _offer_to_later_sums(self, old: Expr, best: _Way) -> None:
        for form in self._expansions.forms(old):
            # It equals the form that it was built from anywhere, and the others only where the source is defined.
            self._lender.offer(best.value, form, given=[] if form == best.form else [old])

    def _cheapest(self, old: Expr, new: Expr) -> _Way:
        is_address = old in self._uses.addresses and old not in self._uses.read

        def cost(value: Expr) -> float:
            return self._costs.of_address(value) if is_address else self._costs.of(value)

        best = _Way(cost(new) + _HANDICAP, new, None)
        forms = list(self._distinct_forms(old, is_address))
        (_, most_open_form), is_in_lds = forms[-1], is_address and old.type is UI32
        # An immediate in LDS cannot be negative, so neighbours share a register only if it holds no constant.
        if is_in_lds and (immediate := constant_term(most_open_form)):
            forms = [(reach, form) for reach, form in forms if constant_term(form) == immediate]
            best = best._replace(cost=inf)
        tried: set[Expr] = set()
        for reach, form in forms:
            for value in self._addresses_for(form, reach, old.type) if is_address else self._sums_for(form, old.type):
                if value not in tried and (price := cost(value)) < best.cost - _TIE:
                    best = _Way(price, value, form)
                tried.add(value)
        return best

    def _distinct_forms(self, old: Expr, is_address: bool) -> Iterator[tuple[Reach, LinearForm]]:
        """The forms that may give something which the reach before did not."""
        previous, has_offset = None, is_address and old.type is UI64
        for reach, form in zip(Reach, self._expansions.forms(old)):
            # The offset of an address is opened up again as a word.
            offsets = [self._expansions.of_operand(truncated(atom), reach) for atom in atoms(form) if has_offset]
            if (form, offsets) != previous:
                yield reach, form
            previous = form, offsets

    def _sums_for(self, form: LinearForm, t: Type) -> Iterator[Expr]:
        rest = launch_part(form)
        if loan := self._lender.find(form, t):
            difference = subtracted(rest, loan.rest, t)
            if not self._loses_noalias(difference):
                yield loan.value + build(difference, t) if difference else loan.value
        if rest and len(form) - len(rest) > 1:
            yield self._build(form, t, rest_last=True)
        yield self._build(form, t)

    def _loses_noalias(self, difference: LinearForm) -> bool:
        """An address that starts from another pointer could no longer be told from it."""
        return self._has_noalias and any(value.op == "reinterpret" for value in launch_factors(difference))

    def _addresses_for(self, form: LinearForm, reach: Reach, t: Type) -> Iterator[Expr]:
        immediate = t.signed.wrap(constant_term(form))
        if immediate not in self._costs.immediates(t)[:-_WIDEST_ACCESS]:
            immediate = 0
        form = subtracted(form, constant_form(immediate), t)
        ways = self._bases_with_offsets(form, reach) if t is UI64 else self._offsets_in_allocation(form)
        for address in (*ways, *self._sums_for(form, t)):
            yield address + immediate if immediate else address

    def _offsets_in_allocation(self, form: LinearForm) -> Iterator[Expr]:
        """Addresses in LDS with their allocation last, so that arrays which are indexed alike share the rest."""
        allocation = terms_where(form, is_allocation)
        if allocation and allocation != form:
            for offset in self._sums_for(subtracted(form, allocation, UI32), UI32):
                yield offset + self._build(allocation, UI32)

    def _bases_with_offsets(self, form: LinearForm, reach: Reach) -> Iterator[Expr]:
        """Addresses of a scalar base and a 32-bit offset. Uniform terms may go to either."""
        per_lane, variable = terms_where(form, lambda atom: atom.level is Level.LANE), variable_part(form)
        for terms in [variable] if per_lane == variable else [per_lane, variable]:
            low, high = span(terms, UI64)
            bias = min(low, 0)  # The offset is unsigned, so the base takes what could make it negative.
            if not terms or high - bias >= 2**32:
                continue
            wide = subtracted(terms, constant_form(bias), UI64)
            offset = self._expansions.algebra.narrowed(wide, lambda word: self._expansions.of_operand(word, reach))
            if offset is not None:
                base = self._build(subtracted(form, wide, UI64), UI64)
                for word in self._sums_for(offset, UI32):
                    yield base + word.convert(UI64)

    def _build(self, form: LinearForm, t: Type, rest_last: bool = False) -> Expr:
        return build(with_atoms(form, self._image, t), t, rest_last)

    def _image(self, atom: Expr) -> Expr:
        """An atom is a node of the source, or a few new nodes on top of some."""
        if atom in self._images:
            return self._images[atom]
        images: dict[Expr, Expr] = {}
        for expr in postorder([atom], self._images):
            images[expr] = expr.with_args([images.get(arg) or self._images[arg] for arg in expr.args])
        return images[atom]
