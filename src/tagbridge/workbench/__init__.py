"""A local web page on a workspace."""
