"""The saved document."""
