"""Runs kernels in tests: compiled, simulated, and compared with the evaluator."""

from pathlib import Path

from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.checks.run.launches import arguments, launch_lines
from rocroller_dialect.ops.parsing import parse

ROOT = Path(__file__).parents[2]
KERNEL_FILES = sorted([*ROOT.glob("benchmarks/kernels/*.mlir"), *ROOT.glob("tests/kernels/*.mlir")])


def kernel(body, size=64, name="k"):
    """The text of a kernel with this body. `%i` is the work-item's place in its workgroup."""
    header = f"rrexpr.kernel @{name} workgroup_size [{size}, 1, 1] {{\n%i = rrexpr.workitem_id x : ui32"
    return f"{header}\n{body}\n}}"


def _prepare(runner, args, workgroups):
    return runner.prepare(args, 1 if workgroups is None and runner.kernel.grid is None else workgroups)


def check(source, target="gfx942", /, hoist=True, workgroups=None, **args):
    """The simulator's buffers by name, if the evaluator agrees. The grid defaults to the kernel's own, or to 1."""
    runner = Runner(source, target, hoist=hoist)
    return runner.run(_prepare(runner, args, workgroups)).buffers


def evaluated(source, target="gfx942", /, workgroups=None, **args):
    """The evaluator's buffers by name. Nothing is compiled."""
    runner = Runner(source, target)
    launch = _prepare(runner, args, workgroups)
    return runner.arrays(launch, runner.evaluate(launch))


def launches(path, target="gfx942", hoist=True):
    """A file's runner, and a launch for each of its `// launch:` comments."""
    text = Path(path).read_text()
    runner = Runner(parse(text, str(path)), target, hoist=hoist)
    types = {name: argument.type for name, argument in runner.arguments.items()}
    lines = list(launch_lines(text, str(path)))
    assert lines, f"{path} has no launch"
    return runner, [runner.prepare(arguments(line.settings, types), line.workgroups) for line in lines]


def check_file(path, target="gfx942", hoist=True):
    """Checks each launch of a file, and gives the results."""
    runner, prepared = launches(path, target, hoist)
    return [runner.run(launch) for launch in prepared]
