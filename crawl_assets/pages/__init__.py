"""Bytes to a verdict and a car. Nothing here does I/O."""
