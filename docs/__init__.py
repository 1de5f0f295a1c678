"""The manual, which the app shows under Help."""
