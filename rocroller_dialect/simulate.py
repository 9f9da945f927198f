"""The simulator's public names."""

from .checks.simulator import Fault, Memory, Program, Statistics, read_assembly, simulate

__all__ = ["Fault", "Memory", "Program", "Statistics", "read_assembly", "simulate"]
