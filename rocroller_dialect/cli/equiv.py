"""`rr-equiv`: whether two functions or kernels agree, or whether some passes or the optimiser keep a meaning."""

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
    parser.add_argument("--steps", metavar="TARGET", help="compare each kernel across each step of the optimiser")
    parser.add_argument("--no-hoist", dest="hoist", action="store_false", help="the steps compute nothing on the host")
    parser.add_argument("--effort", type=float, default=1, help="scales how long the solver tries (default: 1)")
    return parser


def _run(arguments: Sequence[str] | None) -> int:
    options = _parser().parse_intermixed_args(arguments)
    if options.other is not None and options.passes is not None:
        raise Error("give a second file or --passes, not both")
    if options.steps is not None and (options.other, options.passes, options.after) != (None, None, None):
        raise Error("--steps takes one file, with no --passes and no --after")
    if options.steps is None and not options.hoist:
        raise Error("--no-hoist goes with --steps")

    from .equiv_driver import comparisons

    verdicts = set()
    for comparison in comparisons(options):
        print(comparison, flush=True)
        verdicts.add(comparison.verdict)
    return DIFFERENT if "different" in verdicts else UNKNOWN if "unknown" in verdicts else 0


def main(arguments: Sequence[str] | None = None) -> int:
    return boundary.run(lambda: _run(arguments))
