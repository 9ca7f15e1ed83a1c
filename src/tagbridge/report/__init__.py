"""Web pages that show a result. Each is one file, with no script, and works offline."""
