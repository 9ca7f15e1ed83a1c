"""One module per file format. Errors name the file and the line."""
