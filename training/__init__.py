"""Learn the combiner's weights from the gold tags of many languages: `python -m training`."""
