"""rocRoller's YAML, in and out."""
