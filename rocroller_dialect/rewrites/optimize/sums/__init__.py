"""Sums, taken apart into terms and put together again at least cost."""
