"""Files and typed cells into columns."""
