"""The calls that compile, and what they give."""
