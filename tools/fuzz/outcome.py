"""What checking a case shows, and the steps that kernels and fragments share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rocroller_dialect.checks.evaluator.buffer import Buffer
from rocroller_dialect.checks.run.compare import compare
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.run.launches import arguments

from .case import Case


class Failure(NamedTuple):
    kind: str
    """Failures of one kind are taken to be one fault while shrinking."""
    message: str


@dataclass
class Outcome:
    failure: Failure | None = None
    skipped: str = ""
    """Why a case that did not fail was not run."""
    assembly: str = ""
    launches: int = 0
    compared: int = 0
    """Elements that a launch changed, less all those for which any value would have passed."""
    unchecked: int = 0

    def compare(self, launch: Invocation, expected: Mapping[str, Buffer], changed: int) -> None:
        """Raises `Mismatch` unless the launch has left the buffers that are expected."""
        unchecked = sum(compare(one, launch.buffers[one.name].data) for one in dict.fromkeys(expected.values()))
        self.launches += 1
        self.compared += max(changed - unchecked, 0)
        self.unchecked += unchecked


def prepare(runner: Runner, case: Case, settings: Mapping[str, str]) -> Invocation:
    types = {name: argument.type for name, argument in runner.arguments.items()}
    given = arguments({name: settings[name] for name in types}, types)
    return runner.prepare(given, case.workgroups, origin=case.origin)


def count_changes(launch: Invocation, expected: Mapping[str, Buffer]) -> int:
    """How many elements a launch that has not yet run is to change."""
    differences = ((launch.buffers[one.name].data != one.data, one.pointee) for one in dict.fromkeys(expected.values()))
    return sum(int(differs.reshape(-1, t.size).any(axis=1).sum()) for differs, t in differences)
