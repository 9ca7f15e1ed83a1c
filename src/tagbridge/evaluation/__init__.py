"""Scores of taggers and aligners against gold data."""
