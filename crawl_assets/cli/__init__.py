"""The `yardwatch` command: one thin file for each command or group."""
