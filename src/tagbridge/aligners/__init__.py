"""Word aligners. Each learns from a bitext and gives link probabilities."""
