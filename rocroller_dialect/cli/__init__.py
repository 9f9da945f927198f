"""The commands. Each runs inside `boundary.run`."""
