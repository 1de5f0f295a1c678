"""Getting data in: the import preview, the grid and the Data drop-down."""
