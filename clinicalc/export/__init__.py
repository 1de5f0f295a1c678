"""Report writers that need no Qt."""
