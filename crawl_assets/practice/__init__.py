"""A seeded dealer web on loopback, with known truth, for the demo, the tests and the benchmarks."""
