"""What scripts/dev/benchmark.py runs."""
