"""The verbs, one module each. The package's top level and the command line both expose them."""
