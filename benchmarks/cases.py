"""A kernel file and its launches, which stand in comments and take `rr-run`'s words for buffers.

// launch: workgroups=4,1,1 rows=30 src=random:990 index=below:990:256 dst=zeros:990
// gpu: ...                                            one that is large enough to fill a GPU
"""

import re
from pathlib import Path
from typing import NamedTuple

import rocroller_dialect as rr
from rocroller_dialect.core.files import read_text
from rocroller_dialect.graph.body import Body, Launch
from rocroller_dialect.graph.lift import kernels, lift_kernel

KERNELS = Path(__file__).with_name("kernels")


class LaunchLine(NamedTuple):
    workgroups: tuple[int, ...]
    arguments: dict[str, str | float]


class Case(NamedTuple):
    text: str
    body: Body
    kernel: Launch
    launches: list[LaunchLine]
    large_launches: list[LaunchLine]


def read_case(path: Path) -> Case:
    text = read_text(path)
    bodies = [lift_kernel(op) for op in kernels(rr.parse(text, str(path)))]
    lines, large = (re.findall(rf"(?m)^\s*// {key}:(.*)", text) for key in ("launch", "gpu"))
    if len(bodies) != 1 or not lines or (kernel := bodies[0].kernel) is None:
        raise rr.Error(f"{path} must hold one kernel, and at least one '// launch:' line")
    try:
        return Case(text, bodies[0], kernel, *([_launch(kernel, line) for line in each] for each in (lines, large)))
    except (KeyError, ValueError) as error:
        raise rr.Error(f"{path} has a launch with a missing or bad value: {error}") from None


def _launch(kernel: Launch, line: str) -> LaunchLine:
    given = dict(word.split("=") for word in line.split())
    launch = LaunchLine(tuple(map(int, given["workgroups"].split(","))), {})
    for name, argument in kernel.signature.items():
        text, t = given[name], argument.type
        launch.arguments[name] = text if t.is_pointer else float(text) if t.is_float else int(text, 0)
    return launch
