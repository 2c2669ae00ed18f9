"""The `yardwatch` command: one thin file for each command or group."""

import sys

# uv installs without bytecode, and container images often turn Python's cache off. Every command would then
# compile its libraries afresh, which takes several times as long as a light command does.
sys.dont_write_bytecode = False
