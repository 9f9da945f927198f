"""Runs AMDGPU assembly text on NumPy. It shares no table with the compiler, so that it can disagree."""

from .fault import Fault
from .launch import Statistics, simulate
from .memory import Memory
from .program import Program, read_assembly

__all__ = ["Fault", "Memory", "Program", "Statistics", "read_assembly", "simulate"]
