"""What allocated code still needs: waits and wait states."""
