"""Conversions between `rrexpr` and MLIR's own dialects: `arith`, `math`, `affine` and `gpu`."""
