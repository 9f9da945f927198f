"""What needs no IR: errors, types, operators, targets, and the meaning of each operation."""
