"""Copying, saving and printing."""
