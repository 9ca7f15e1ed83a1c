"""tagbridge inside other tools."""
