"""The jobs of `compare` and `batch`: reading them, and knowing which are done."""
