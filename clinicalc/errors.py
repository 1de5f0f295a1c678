"""Faults that the user can put right."""


class InputError(Exception):
    """Says in plain words what is wrong. `field` names the input to explain it beside."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Incomplete(InputError):
    """Nothing is wrong yet: the message says what to enter next."""


def describe_fault(error: BaseException) -> str:
    """Where in our code an unexpected error arose. Its message is left out, as it may quote patient data."""
    import traceback
    from pathlib import PurePath

    from clinicalc import __version__

    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}" for frame in frames]
    return "\n".join([f"clinicalc {__version__}: {type(error).__name__}", *places])
