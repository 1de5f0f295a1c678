"""The disk image, for the kind of Mac that builds it. This has never been run."""

import platform
import shutil
from pathlib import Path

import toolchain
from freezing import freeze
from project import DIST, VERSION, WORK, emptied, run

HOSTS = ("darwin",)
TOOLS = {"hdiutil": "part of macOS", "codesign": "xcode-select --install"}
INSTALLER = DIST / f"clinicalc-{VERSION}-macos-{platform.machine()}.dmg"


def frozen_app() -> Path:
    return freeze("macos", toolchain.prepare("macos")).with_suffix(".app")


def package(app: Path) -> list[Path]:
    disk = emptied(WORK / "macos" / "disk")
    shutil.copytree(app, disk / app.name, symlinks=True)
    (disk / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "clinicalc", "-format", "ULMO", "-srcfolder", disk, INSTALLER)
    return [INSTALLER]
