"""Runs first in both Windows executables, and points PyInstaller's importer at the one archive that they share."""

import sys

setattr(sys, "_pyinstaller_pyz", rf"{sys.prefix}\modules.pyz")  # noqa: B010 - unknown to the type checker
