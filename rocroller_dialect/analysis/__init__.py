"""What can be known about values without running the kernel."""
