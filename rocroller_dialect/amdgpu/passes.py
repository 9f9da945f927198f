"""This package's passes by name. Every run of `xdsl-opt` imports this module, so the passes load on first use."""

from collections.abc import Callable

from xdsl.passes import ModulePass

PASSES: dict[str, Callable[[], type[ModulePass]]] = {}
