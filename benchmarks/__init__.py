"""Measurements on public data. Run each module with `python -m benchmarks.NAME --help`."""
