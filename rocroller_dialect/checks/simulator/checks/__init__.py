"""Rules about the order of instructions, checked on the path that a wave took.

Each check takes the instructions of a path, and yields the position and the reason of each violation.
"""
