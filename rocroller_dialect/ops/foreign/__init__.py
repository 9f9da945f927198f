"""Reads what MLIR prints and xDSL alone does not."""
