import sys

from clinicalc.cli.main import main

sys.exit(main())
