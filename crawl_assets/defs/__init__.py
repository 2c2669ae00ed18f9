"""Dagster's view of Yardwatch: one kind of definition a file, and no logic of its own.

Every run loads all the definitions, so a step imports the heavy code that only it needs.
"""
