"""Writes a file so that a failure or a crash leaves any older one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clinicalc.errors import InputError


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` once it is complete. A failure says why, as an InputError."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".clinicalc-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            if target.is_file() and not private:
                with suppress(OSError):  # some network drives and memory sticks have no permissions to copy
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        kept = " The older file is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113 - this never raises
        raise InputError(f"“{path.name}” could not be saved: {_reason(error)}{kept}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _reason(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "the disk is full. Free some space, or choose another place."
    if isinstance(error, PermissionError) or error.errno in (errno.EROFS, errno.EBUSY):
        return "it is open in another program, or it or its folder is read-only. Close it, or choose another place."
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "its folder does not exist."
    if isinstance(error, IsADirectoryError):
        return "a folder has that name."
    return f"{error.strerror or 'the system refused'}."
