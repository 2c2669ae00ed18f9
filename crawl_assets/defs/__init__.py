"""Dagster's view of Yardwatch: one kind of definition a file, and no logic of its own."""
