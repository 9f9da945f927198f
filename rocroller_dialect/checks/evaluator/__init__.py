"""The evaluator for whole kernels: many work-items at once, on NumPy. It shares nothing with the simulator."""
