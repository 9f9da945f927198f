"""The differential fuzzer: `python -m tools.fuzz --help`."""
