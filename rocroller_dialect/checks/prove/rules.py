"""Proves a rule: at every assignment of types, wherever it applies and `before` is defined, `after` is the same."""

from enum import Enum
from typing import NamedTuple

from ...rewrites.engine.rule import Rule
from .exact import FALSE, Exact, Model, in_model, negation
from .reading import MalformedRuleError, Reading, Types, assignments
from .search import Search
from .smt import Answer

_STEPS = 100_000_000
"""What z3 may spend on one rule."""


class Status(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    NEVER_APPLIES = "never applies"
    UNKNOWN = "unknown"


class Instance(NamedTuple):
    """Types and values at which a rule applies."""

    reading: Reading
    model: Model

    def value(self, formula: Exact) -> int:
        return in_model([formula], self.model)[formula]

    def __str__(self) -> str:
        values = (
            f"{name} = {value}" for (name, _), value in sorted(self.model.items()) if "defined" not in name or not value
        )
        return ", ".join([*_spelled(self.reading.types), *values])


class Proof(NamedTuple):
    status: Status
    reason: str = ""
    instance: Instance | None = None
    """A counterexample; or, for a rule that is proved, a witness that its guard can hold."""


def _spelled(types: Types) -> list[str]:
    return [f"{variable.name} = {t}" for variable, t in types.items()]


def prove(rule: Rule) -> Proof:
    try:
        return _prove(rule)
    except MalformedRuleError as error:
        return Proof(Status.REFUTED, str(error))
    except NotImplementedError as error:
        return Proof(Status.UNKNOWN, str(error))


def _prove(rule: Rule) -> Proof:
    search, witness = Search(_STEPS), None
    for types in assignments(rule):
        reading = Reading(rule, types)
        before, after = reading.before, reading.after
        applies = reading.guard & reading.matches
        failures = {
            "it can raise an exception": reading.matches & negation(reading.safe),
            "it can build an invalid operation": applies & negation(reading.valid),
            "it can make a defined value undefined": applies & before.defined & negation(after.defined),
            "it can change the value": applies & before.defined & after.defined & negation(reading.equal()),
        }
        for failure, formula in failures.items():
            found = search.satisfy(formula, failure)
            if found is Answer.UNKNOWN:
                return Proof(
                    Status.UNKNOWN, f"the solver cannot tell whether {failure} at {', '.join(_spelled(types))}"
                )
            if isinstance(found, dict):
                instance = Instance(reading, found)
                values = f"before = {instance.value(before.value)}, after = {instance.value(after.value)}"
                return Proof(Status.REFUTED, f"{failure}: {instance}; {values}", instance)
        if witness is None and applies is not FALSE:
            found = search.satisfy(applies & before.defined, "it applies")
            witness = Instance(reading, found) if isinstance(found, dict) else None
    if witness is None:
        return Proof(Status.NEVER_APPLIES, "no types and values were found at which it applies")
    return Proof(Status.PROVED, instance=witness)
