"""This package's passes by name. Every run of `xdsl-opt` imports this module, so the passes load on first use."""

from ..lazy import lazy

PASSES = {"rr-optimize": lazy("optimize.stages", "Optimize")}
