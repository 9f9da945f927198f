"""Proofs with z3: of the compiler's rules, and that two of a user's functions agree."""
