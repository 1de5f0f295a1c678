import json
from pathlib import Path

from clinicalc.cli.main import main

CONFORMANCE = Path(__file__).parents[1] / "conformance"


def command(capsys, *arguments):
    """The exit status, standard output and standard error."""
    try:
        status = main([str(CONFORMANCE / a) if str(a).startswith("files/") else str(a) for a in arguments])
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def values(capsys, *arguments):
    status, printed, said = command(capsys, *arguments, "--json")
    assert status == 0, said
    return json.loads(printed)
