"""Icons, examples and the manual."""
