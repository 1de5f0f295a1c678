"""Draws figure descriptions, on screen and into files."""
