"""The body of a `gpu.func` as a graph. `translator.py` walks it, and each other module converts a family."""
