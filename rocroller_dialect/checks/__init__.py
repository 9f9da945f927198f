"""Checking with no GPU: the evaluator, the simulator, their comparison, and proofs."""
