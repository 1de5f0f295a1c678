"""One page per analysis, in a module named like the analysis."""
