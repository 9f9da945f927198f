"""The rules of `simplify`, a file a topic. None of them makes code longer."""
