"""The optimiser behind `rr-compile`. `stages.py` has its steps in order."""
