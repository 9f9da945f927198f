"""The instruction set: opcodes, constants and their text."""
