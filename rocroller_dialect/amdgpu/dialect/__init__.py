"""The `rrgpu` dialect, and the way between it and the machine IR."""
