"""The benchmarks that docs/performance.md reports. Run `python -m benchmarks --help`."""
