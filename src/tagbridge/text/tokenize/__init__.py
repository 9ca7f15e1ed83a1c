"""From running text to sentences and words."""
