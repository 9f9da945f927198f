"""The notation of rules, and the drivers that apply them."""
