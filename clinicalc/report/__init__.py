"""What a report says, in no particular file format."""
