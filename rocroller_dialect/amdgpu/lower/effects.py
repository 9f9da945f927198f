"""The accesses and other effects of a body in their order, and how to take some out."""

from collections.abc import Container, Sequence

from ...graph.body import Body, Note
from ...graph.control import Region, region
from ...graph.expr import Expr
from ...graph.nodes import Load
from ...graph.regions import is_effect
from ...graph.scopes import Scope

Events = dict[Scope, list[Expr]]
"""The loads and the effects of each scope that has any, in order."""


def find_events(body: Body) -> Events:
    events: Events = {}
    anchored = [e for e in body.nodes() if isinstance(e, Load) or (e.anchor and is_effect(e))]
    for expr in sorted(anchored, key=_turn):
        events.setdefault(expr.scope, []).append(expr)
    return events


def _turn(expr: Expr) -> tuple[int, bool]:
    """An effect ends its epoch."""
    assert expr.anchor is not None
    return expr.anchor.epoch, not isinstance(expr, Load)


def drop_effects(body: Body, dropped: Container[Expr]) -> None:
    """Takes out effects whose values nothing uses. Their comments pass to a neighbour."""

    def kept(old: Sequence[Expr], new: Sequence[Expr]) -> list[Expr]:
        return [image for effect, image in zip(old, new) if effect not in dropped]

    def shortened(old: Expr, new: Expr) -> Expr | None:
        if isinstance(old, Region) and isinstance(new, Region):
            return region(new.inner, new.params, kept(old.effects, new.effects), new.yields)
        return None

    for effects in (body.roots, *(expr.effects for expr in body.nodes() if isinstance(expr, Region))):
        _pass_comments_on(body.notes, effects, dropped)
    roots = body.roots
    body.map_from(shortened)
    body.roots = kept(roots, body.roots)


def _pass_comments_on(notes: dict[Expr, Note], effects: Sequence[Expr], dropped: Container[Expr]) -> None:
    """To the next effect that stays, or else to the last."""
    heir = next((effect for effect in reversed(effects) if effect not in dropped), None)
    for effect in reversed(effects):
        if effect not in dropped:
            heir = effect
        elif heir is not None and effect in notes and notes[effect].comments:
            note = notes.pop(effect)
            notes[heir] = notes.get(heir, note).with_comments(note.comments)
