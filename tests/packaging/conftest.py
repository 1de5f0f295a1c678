import sys
from pathlib import Path

# The build scripts import each other by name, as they are no package.
sys.path.insert(0, str(Path(__file__).parents[2] / "packaging"))
