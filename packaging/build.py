"""Builds clinicalc's installer for one system into dist/. docs/building.md has the details."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

import linux
import macos
import toolchain
import windows
from project import DIST, BuildError, require

_SYSTEMS = {"windows": windows, "linux": linux, "macos": macos}
_HOST_NAMES = {"win32": "Windows", "linux": "Debian or Ubuntu", "darwin": "macOS"}
MOST_BYTES = 60_000_000


def check_sizes(files: Iterable[Path]) -> None:
    if large := [file.name for file in files if file.stat().st_size > MOST_BYTES]:
        raise BuildError(f"Over {MOST_BYTES / 1e6:.0f} MB: {', '.join(large)}. Leave more out in contents.py.")


def build(name: str) -> None:
    system = _SYSTEMS[name]
    if sys.platform not in system.HOSTS:
        raise BuildError(
            f"The {name} installer is built on {', or '.join(map(_HOST_NAMES.__getitem__, system.HOSTS))}."
        )
    require(toolchain.TOOLS | system.TOOLS)
    print("Freezing the app. The first build also fetches Python and the libraries.", flush=True)
    app = system.frozen_app()
    print("Compressing it.", flush=True)
    DIST.mkdir(exist_ok=True)
    files = system.package(app)
    for file in files:
        print(f"{file}  {file.stat().st_size / 1e6:.1f} MB")
    check_sizes(files)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=_SYSTEMS)
    try:
        build(parser.parse_args().system)
    except BuildError as error:
        sys.exit(str(error))
