"""One module per analysis: frozen inputs, a result, report blocks."""
