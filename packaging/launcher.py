"""The script that the frozen executables run."""

import os
import sys

from clinicalc.cli.main import main

if sys.stdout is None or sys.stderr is None:  # the windowed executable on Windows has no streams
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
sys.exit(main())
