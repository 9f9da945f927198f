"""Fragments, cut from kernels of one wave.

An attribute on some of the kernel's operations says that a register holds their value, and on some of its stores that
their value is a result. The evaluator runs the kernel twice, in the active lanes. The simulator runs the fragment
twice, in code that fills every register beforehand and shows them all afterwards.
"""
