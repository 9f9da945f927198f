"""Instruction selection: an expression graph to machine IR. `conversion.py` has the way in."""
