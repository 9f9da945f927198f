"""Makes selected instructions encodable, and drops those that are not needed."""
