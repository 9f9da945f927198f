"""The optimiser behind `rr-compile`. `steps.py` has its steps in order."""
