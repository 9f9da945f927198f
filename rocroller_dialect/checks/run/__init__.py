"""Runs a kernel without a GPU: compiles it, simulates the assembly, and compares with the evaluator."""
