"""The command line: a module for each command, each a thin layer on its verb.

A command imports the library only when it runs, so that `--help` answers at once.
"""
