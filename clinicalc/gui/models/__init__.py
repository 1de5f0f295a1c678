"""The study model and table models."""
