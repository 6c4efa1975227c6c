"""The tracker against tuned peers. See docs/benchmarks.md."""
