"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable

# Called now and then with the share done, from 0 to 1. It raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The user no longer wants this work."""


def unwatched(done: float) -> None:
    """The progress of work that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step that fills `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))
