"""Finds the loads that the scalar unit can make.

It ignores `exec`, and does not see what vector stores have written. So a load must be uniform and unconditional, and
no write that may reach its place may come before it: earlier in the text, or anywhere in a loop around it. The other
waves run the same text, so that covers their writes too.
"""

from ...core.datatypes import Space
from ...core.operators import Effect, Level
from ...core.targets import Feature, Target
from ...graph.aliases import Aliases, Area
from ...graph.control import Control, Loop, all_effects
from ...graph.expr import TRUE, Expr
from ...graph.nodes import Access, Load
from ...graph.place import Placement
from ...graph.scopes import TOP, Scope


def _has_scalar_form(load: Load, target: Target) -> bool:
    if load.level > Level.UNIFORM or load.condition is not TRUE or load.pointer.type.space is not Space.GLOBAL:
        return False
    return load.type.size % 4 == 0 or (load.type.size <= 2 and target.has(Feature.SCALAR_SUBWORD_LOADS))


def find_scalar_loads(placement: Placement, aliases: Aliases, target: Target) -> set[Expr]:
    found: set[Expr] = set()
    written: set[Area] = set()

    def note_write(expr: Expr) -> None:
        if isinstance(expr, Access) and expr.has(Effect.WRITES):
            written.add(aliases.area(expr))

    def search(scope: Scope) -> None:
        for expr in placement.order[scope]:
            if isinstance(expr, Load):
                if _has_scalar_form(expr, target) and not any(map(aliases.area(expr).overlaps, written)):
                    found.add(expr)
            elif isinstance(expr, Control):
                for effect in all_effects([expr]) if isinstance(expr, Loop) else ():
                    note_write(effect)
                for region in expr.regions:
                    search(region.inner)
            else:
                note_write(expr)

    search(TOP)
    return found
