"""Faults that the user can put right."""


class InputError(Exception):
    """Says in plain words what is wrong. `field` names the input to explain it beside."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Incomplete(InputError):
    """Nothing is wrong yet: the message says what to enter next."""
