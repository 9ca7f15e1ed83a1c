"""Recipes that compose aligners, projection and taggers: the default, and the published ones."""
