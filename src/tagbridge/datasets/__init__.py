"""Public data by name, such as `ud:en_ewt`: downloaded once from a pinned release, then cached."""
