"""Whether two of a user's functions or kernels agree: tests first, since they are quick, and then the solver."""
