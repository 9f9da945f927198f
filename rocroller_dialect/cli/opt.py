"""`rr-opt`: reads a module, runs passes on it, and prints it as IR, assembly or another output."""

from collections.abc import Sequence

from . import boundary


def main(arguments: Sequence[str] | None = None) -> int:
    def command() -> None:
        from .opt_driver import OptDriver

        OptDriver(arguments).run()

    return boundary.run(command)
