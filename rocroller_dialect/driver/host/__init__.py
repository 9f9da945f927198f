"""What the host does for a launch: check the arguments, fill the kernarg segment, and call the runtime."""
