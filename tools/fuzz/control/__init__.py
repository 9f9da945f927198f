"""Moves that make loops, branches and what work-items share. Every kernel ends, and has no race, by construction."""
