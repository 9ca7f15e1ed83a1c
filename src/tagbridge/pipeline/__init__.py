"""From the inputs to a `Prepared`, and from that to a model."""
