"""What each operation means, written once and with no IR."""
