"""Words and sentences: the corpus type, evidence, normalising and tokenising."""
