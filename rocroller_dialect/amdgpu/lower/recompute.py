"""Has a region work out its own per-lane values, where those that it would be handed cost too many registers.

Equal expressions are one node, which is computed once, outside every loop that it can leave. That can keep more
values live than the source does:

- both versions of a kernel share what their last stores need, so it is computed first and lives through their loops;
- a loop has more invariants than there are registers.

In such a region each value that the others come from gives way to a copy that is anchored there, and costs nothing.
"""

from ...core.facts import Facts
from ...core.operators import Level
from ...core.targets import Target
from ...graph.body import Body
from ...graph.control import Control, If, Region, all_effects
from ...graph.expr import Expr, bare, node, postorder
from ...graph.nodes import Unary
from ...graph.place import Placement, is_pinned
from ...graph.scopes import Anchor
from ...rewrites.optimize.loops.parts import spare_words

_MOST_SHARED_WORDS = 8


class LocalCopy(Unary, ops="local_copy"):
    """A per-lane value, anchored in a region."""

    def own_level(self) -> Level:
        return Level.LANE

    def own_facts(self) -> Facts:
        return self.source.facts


def recompute_inside(body: Body, target: Target) -> None:
    tried: set[object] = set()
    while body.has_control_flow and (found := _crowded_region(body, target, tried)):
        tried.add(found.inner)
        _with_own_values(body, found)


def _words(values: list[Expr]) -> int:
    return sum(
        value.type.words for value in set(map(bare, values)) if value.level is Level.LANE and value.type.bits > 1
    )


def _crowded_region(body: Body, target: Target, tried: set[object]) -> Region | None:
    captures = Placement(body).captures
    for control in all_effects(body.roots):
        if not isinstance(control, Control):
            continue
        if isinstance(control, If) and control is body.roots[-1] and not control.is_divergent:
            region, room = control.otherwise, _MOST_SHARED_WORDS
        elif control.regions[0].inner.is_loop:
            region, room = control.regions[0], spare_words(control, body, target)
        else:
            continue
        handed = _words(list(captures.get(region.inner, ())))
        if region.inner not in tried and handed > room and handed > _words(_sources(region)):
            return region
    return None


def _is_outside(expr: Expr, region: Region) -> bool:
    return not isinstance(expr, Region) and not region.inner.encloses(expr.scope)


def _reached(region: Region) -> list[Expr]:
    """What a region computes, and the per-lane values from outside that it could compute."""

    def operands(expr: Expr) -> tuple[Expr, ...]:
        return () if _is_outside(expr, region) and (is_pinned(expr) or expr.level < Level.LANE) else expr.args

    return postorder([region], edges=operands)


def _sources(region: Region) -> list[Expr]:
    outside = (expr for expr in _reached(region) if _is_outside(expr, region))
    return [expr for expr in outside if is_pinned(expr) and expr.level is Level.LANE]


def _with_own_values(body: Body, region: Region) -> None:
    start = Anchor(region.inner, 0)
    images = {source: node("local_copy", source.type, (source,), (start,)) for source in _sources(region)}
    for old in _reached(region):
        if old not in images:
            images[old] = old.with_args([images.get(arg, arg) for arg in old.args])
            if (note := body.notes.get(old)) is None or images[old] is old:
                continue
            if _is_outside(old, region) and not note.comments:
                del body.notes[old]  # It would keep its early place in the order. Now each copy follows its users.
            else:
                body.notes.setdefault(images[old], note)
    body.map_from(lambda old, _: images[old] if old is region else None)
