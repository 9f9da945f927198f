"""Ways in and out: upstream MLIR, rocRoller's YAML and Graphviz."""
