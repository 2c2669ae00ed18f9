"""What a test does when a program that it needs is not installed."""

import os

import pytest


def skip_without(program):
    """In CI it fails instead, since a skip there would hide a broken install."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
