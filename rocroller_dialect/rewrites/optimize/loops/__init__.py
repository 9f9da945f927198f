"""The steps that work on loops."""
