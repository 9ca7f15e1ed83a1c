"""Taggers. Each learns from evidence, and all keep one contract."""
