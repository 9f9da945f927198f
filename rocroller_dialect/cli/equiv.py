"""`rr-equiv`: whether two functions or kernels agree, or whether some passes keep a file's meaning."""

from collections.abc import Sequence

from ..core.errors import Error
from . import boundary

DIFFERENT, UNKNOWN = 2, 3


def _parser() -> boundary.ArgumentParser:
    parser = boundary.ArgumentParser(
        prog="rr-equiv",
        description="Proves that the code after gives what the code before does, wherever that is defined, "
        "or finds inputs on which it does not.",
        epilog=f"Exit status: 0 equal, {DIFFERENT} different, {UNKNOWN} unknown (only tested), 1 an error.",
    )
    parser.add_argument("file", help="the code before; with no other file and no passes, it holds both functions")
    parser.add_argument("other", nargs="?", help="the code after")
    parser.add_argument("-p", "--passes", help="make the code after with these passes, as rr-opt would")
    parser.add_argument("--before", metavar="NAME", help="the function or kernel to compare (default: each)")
    parser.add_argument("--after", metavar="NAME", help="what to compare it with (default: the one of its name)")
    parser.add_argument("--effort", type=float, default=1, help="scales how long the solver tries (default: 1)")
    return parser


def _run(arguments: Sequence[str] | None) -> int:
    options = _parser().parse_intermixed_args(arguments)
    if options.other is not None and options.passes is not None:
        raise Error("give a second file or --passes, not both")

    from xdsl.dialects.builtin import ModuleOp

    from ..checks.prove.equivalence.compare import check_equivalence
    from ..core.files import STANDARD_INPUT, read_text
    from ..ops.parsing import new_context, parse
    from .specs import apply_pass, build_passes

    def load(path: str) -> ModuleOp:
        return parse(read_text(path), STANDARD_INPUT if path == "-" else path)

    before, after = load(options.file), None if options.other is None else load(options.other)
    if options.passes is not None:
        after, context = before.clone(), new_context()
        for step in build_passes(options.passes):
            apply_pass(step, context, after)
    first, second = (name and name.removeprefix("@") for name in (options.before, options.after))
    comparisons = check_equivalence(before, after, before_name=first, after_name=second, effort=options.effort)
    print(*comparisons, sep="\n")
    verdicts = {comparison.verdict for comparison in comparisons}
    return DIFFERENT if "different" in verdicts else UNKNOWN if "unknown" in verdicts else 0


def main(arguments: Sequence[str] | None = None) -> int:
    return boundary.run(lambda: _run(arguments))
